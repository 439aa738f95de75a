package dev.dataflow.runner.exchange;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.commit.StageIndex;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.Share;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** Reads one task's share of the links that lead from other stages to one operator. */
public final class ExchangeReader {
    static final Assignment.Output WHOLE = new Assignment.Output(0, Partitioner.BROADCAST, 1);

    private final Volume volume;
    private final Share share;
    private final List<Written> written;
    private final Map<Path, TaskId> owners = new LinkedHashMap<>();

    /** What one task of another stage wrote for one link. */
    public record Written(Assignment.Output link, TaskId task, Path folder, Manifest.Partition partition) {
        Layout layout() {
            return Layout.of(link.partitioner(), link.buckets());
        }

        public long rows() {
            return partition.files().values().stream()
                    .mapToLong(Manifest.DataFile::rows)
                    .sum();
        }
    }

    /** Takes all that was written for the operator, since equal keys must meet in one task whichever link they are on. */
    public ExchangeReader(Volume volume, Share share, List<Written> written) {
        this.volume = volume;
        this.share = share;
        this.written = written;
    }

    /** A SELECT for all rows of some files that belong to no link, given with their folders. */
    public static String whole(List<Map.Entry<Path, Manifest.Partition>> parts, Volume volume) {
        List<Written> written = parts.stream()
                .map(part -> new Written(WHOLE, TaskId.FINISH, part.getKey(), part.getValue()))
                .toList();
        return new ExchangeReader(volume, new Share(0, 1), written).query(WHOLE.link());
    }

    /** A SELECT for this task's rows of a link. */
    public String query(int link) {
        List<Written> ofLink =
                written.stream().filter(part -> part.link().link() == link).toList();
        Written first = ofLink.get(0);
        List<String> scans = switch (first.layout()) {
            case PLAIN -> plain(ofLink);
            case BUCKET_FILES -> bucketFiles(ofLink);
            case SORTED_BUCKETS -> whole(ofLink, bucketFilter(first.link().buckets()));
            case SORTED_KEYS -> whole(ofLink, keyFilter());
        };
        List<Column> schema = first.partition().schema();
        if (scans.isEmpty()) {
            return Sql.empty(schema.stream()
                    .map(column ->
                            column.type().equals("AGGREGATE_STATE") ? new Column(column.name(), "\"NULL\"") : column)
                    .toList());
        }
        List<String> items = schema.stream()
                .map(column -> Sql.as(WireFormat.decode(column), column.name()))
                .toList();
        return Sql.unionAll(scans.stream().map(scan -> Sql.select(items, scan)).toList());
    }

    /** If an error names a file that was read here, the loss of that file's task. */
    public Optional<Failure> explain(QueryException error) {
        return owners.entrySet().stream()
                .filter(owner -> String.valueOf(error.getMessage())
                        .contains(owner.getKey().toString()))
                .findFirst()
                .map(owner -> StageIndex.lost(owner.getValue(), error.failure().detail()));
    }

    private List<String> plain(List<Written> ofLink) {
        return switch (ofLink.get(0).link().partitioner()) {
            case FORWARD ->
                whole(
                        ofLink.stream()
                                .filter(part -> part.task().index() == share.index())
                                .toList(),
                        "");
            case BROADCAST -> whole(ofLink, "");
            default -> slice(ofLink);
        };
    }

    private List<String> whole(List<Written> parts, String filter) {
        List<Path> files = parts.stream()
                .filter(part -> part.rows() > 0)
                .map(part -> checked(part, 0))
                .toList();
        return files.isEmpty() ? List.of() : List.of(scan(files) + filter);
    }

    /** An even slice of all rows: the files that lie in it whole, and parts of at most two more. */
    private List<String> slice(List<Written> ofLink) {
        long total = ofLink.stream().mapToLong(Written::rows).sum();
        List<String> scans = new ArrayList<>();
        List<Written> inside = new ArrayList<>();
        long offset = 0;
        for (Written part : ofLink) {
            long from = Math.max(0, share.start(total) - offset);
            long to = Math.min(part.rows(), share.end(total) - offset);
            if (to - from == part.rows()) {
                inside.add(part);
            } else if (from < to) {
                scans.addAll(
                        whole(List.of(part), " WHERE file_row_number >= " + from + " AND file_row_number < " + to));
            }
            offset += part.rows();
        }
        scans.addAll(whole(inside, ""));
        return scans;
    }

    private List<String> bucketFiles(List<Written> ofLink) {
        long[] sizes = new long[ofLink.get(0).link().buckets()];
        written.stream()
                .filter(part -> part.layout() == Layout.BUCKET_FILES)
                .forEach(part -> part.partition().files().forEach((bucket, file) -> sizes[bucket] += file.bytes()));
        int[] starts = Ranges.ofBuckets(sizes, share.count());
        List<Path> files = ofLink.stream()
                .flatMap(part -> part.partition().files().keySet().stream()
                        .filter(bucket -> bucket >= starts[share.index()] && bucket < starts[share.index() + 1])
                        .map(bucket -> checked(part, bucket)))
                .toList();
        return files.isEmpty() ? List.of() : List.of(scan(files));
    }

    private String bucketFilter(int buckets) {
        return " WHERE " + Layout.ROUTE + " >= " + share.start(buckets) + " AND " + Layout.ROUTE + " < "
                + share.end(buckets);
    }

    private String keyFilter() {
        List<Ranges.Sample> samples = written.stream()
                .flatMap(part -> part.partition().samples().stream()
                        .map(key -> new Ranges.Sample(
                                key,
                                (double) part.rows()
                                        / part.partition().samples().size())))
                .toList();
        List<String> bounds = Ranges.ofKeys(samples, share.count());
        StringJoiner filter = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
        if (share.index() > 0) {
            filter.add(Layout.ROUTE + " >= unhex(" + Sql.text(bounds.get(share.index() - 1)) + ")");
        }
        if (share.index() < bounds.size()) {
            filter.add(Layout.ROUTE + " < unhex(" + Sql.text(bounds.get(share.index())) + ")");
        }
        return filter.toString();
    }

    private Path checked(Written part, int bucket) {
        Manifest.DataFile file = requireNonNull(part.partition().files().get(bucket));
        Path path = part.folder().resolve(file.path());
        if (volume.size(path) != file.bytes()) {
            throw new DataflowException(StageIndex.lost(part.task(), file.path() + " is gone or has changed its size"));
        }
        owners.put(path, part.task());
        return path;
    }

    static String scan(List<Path> files) {
        return "read_parquet(" + Sql.files(files) + ", hive_partitioning = false)";
    }
}
