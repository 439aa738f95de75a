package dev.dataflow.runner.segment;

import dev.dataflow.runner.commit.Manifest;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a task has made of one segment of each input.
 *
 * @param manifest its files, which lie in its folder, and in a stream what it has staged
 * @param last whether the task gives no more. Segments are counted, so none before this one can go unnoticed.
 * @param read by the step of each unbounded source that had a batch
 * @param saved at a barrier, the task's part of each state, by its key
 */
public record Segment(Manifest manifest, boolean last, Map<String, Read> read, Map<String, Manifest.Partition> saved) {
    /** One to be filled. */
    public static Segment of(Manifest manifest, boolean last) {
        return new Segment(manifest, last, new TreeMap<>(), new TreeMap<>());
    }
    /**
     * What a source gave.
     *
     * @param latest the highest event time
     */
    public record Read(long rows, long latest) {}

    /** The name, among a manifest's exchanges, of the rows that a sink hands to the coordinator. */
    public static String handedOver(int sink) {
        return "sink-" + sink;
    }
}
