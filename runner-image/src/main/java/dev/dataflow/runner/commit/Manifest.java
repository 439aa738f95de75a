package dev.dataflow.runner.commit;

import dev.dataflow.model.report.Report;
import dev.dataflow.model.report.Result;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What one task has committed.
 *
 * @param commit the id of the attempt that won
 * @param lineage for every stage that it was computed from, however indirectly, by its key, the digest of that stage's commits
 * @param exchanges by name
 * @param staged by write step
 * @param results of take steps
 */
public record Manifest(
        String commit,
        Map<String, String> lineage,
        Map<String, Partition> exchanges,
        Map<String, List<Staged>> staged,
        List<Result> results) {

    /**
     * What a task wrote for one link.
     *
     * @param files relative to the task's folder, by bucket; a bucket without rows may have none
     * @param samples for a range exchange, evenly spaced sort keys, in hexadecimal
     */
    public record Partition(List<Column> schema, Map<Integer, DataFile> files, List<String> samples) {
        /** Whether its files lie in a folder, at their sizes. */
        public boolean isIntact(Path folder, Volume volume) {
            return files.values().stream().allMatch(file -> volume.size(folder.resolve(file.path())) == file.bytes());
        }
    }

    /** A file, and what it must hold. */
    public record DataFile(String path, long rows, long bytes) {}

    /** A file in a sink's staging folder, and the path that it will have in the sink. */
    public record Staged(DataFile file, String name) {}

    /** That of an attempt's folder, to be filled. */
    public static Manifest empty(Path attempt, Map<String, String> lineage) {
        return new Manifest(
                attempt.getFileName().toString(), lineage, new TreeMap<>(), new TreeMap<>(), new ArrayList<>());
    }

    /** Enters what the task has written in segments, which are gone by the time that it commits. */
    public void addSegments(Report.Committed wrote) {
        exchanges.put(
                "segments",
                new Partition(List.of(), Map.of(0, new DataFile("", wrote.rows(), wrote.bytes())), List.of()));
    }

    public Report.Committed report() {
        List<DataFile> files = Stream.concat(
                        exchanges.values().stream().flatMap(partition -> partition.files().values().stream()),
                        staged.values().stream().flatMap(List::stream).map(Staged::file))
                .toList();
        return new Report.Committed(
                files.stream().mapToLong(DataFile::rows).sum()
                        + results.stream()
                                .mapToLong(result -> result.rows().size())
                                .sum(),
                files.stream().mapToLong(DataFile::bytes).sum());
    }
}
