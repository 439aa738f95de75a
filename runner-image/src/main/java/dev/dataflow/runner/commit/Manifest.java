package dev.dataflow.runner.commit;

import dev.dataflow.model.report.Report;
import dev.dataflow.model.report.Result;
import dev.dataflow.runner.duckdb.Column;
import java.util.List;
import java.util.Map;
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
    public record Partition(List<Column> schema, Map<Integer, DataFile> files, List<String> samples) {}

    /** A file, and what it must hold. */
    public record DataFile(String path, long rows, long bytes) {}

    /** A file in a sink's staging folder, and the path that it will have in the sink. */
    public record Staged(DataFile file, String name) {}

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
