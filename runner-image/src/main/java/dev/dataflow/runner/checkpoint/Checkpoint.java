package dev.dataflow.runner.checkpoint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.report.StreamProgress;
import dev.dataflow.runner.commit.Manifest;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a stream needs to go on, in any job and at any parallelism.
 *
 * @param id only grows, also when a stream starts again from its beginning
 * @param inputs by {@link dev.dataflow.runner.source.Unbounded#identity}, and by step where two are alike. One that an edit
 *     has removed stays, so that undoing the edit reads nothing twice.
 * @param states by their keys
 * @param watermark the highest that all the stream's sources have had together
 * @param stateFolder the folder beside it that holds the states' files
 * @param files what it publishes
 * @param ended whether its sources have no more rows
 */
public record Checkpoint(
        long id,
        long time,
        Origin origin,
        Map<String, Input> inputs,
        Map<String, SavedState> states,
        long watermark,
        String stateFolder,
        List<Move> files,
        StreamProgress.Counts counts,
        boolean ended) {

    /**
     * What the stream was when it took the checkpoint.
     *
     * @param stream a random name from its start, which keeps its files apart from those of any other
     * @param run names the job and its run
     * @param rerun the digest of its job's annotation
     * @param backfills the bounded inputs whose rows it has had
     * @param sinks the folders that it writes to
     */
    public record Origin(
            String stream, String run, @Nullable String rerun, List<String> backfills, List<String> sinks) {}

    /**
     * How far a source has been read.
     *
     * @param place as {@link dev.dataflow.runner.source.Unbounded} has it, like the schema
     * @param latest the highest event time among its rows so far
     * @param settled the same among those that its watermark may follow
     */
    public record Input(String place, JsonNode schema, JsonNode position, long latest, long settled) {}

    /**
     * An operator's table.
     *
     * @param closed the instant up to which its time is closed
     * @param parts one from each task. They hold the keys and no hash of them, so they can be divided anew.
     */
    public record SavedState(String shape, long closed, List<Manifest.Partition> parts) {}

    /** A staged file, and its place in a sink. */
    public record Move(String from, String to) {}
}
