package dev.dataflow.runner.exchange;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.dataflow.model.plan.Assignment;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.commit.ParquetFiles;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes one task's rows for links to other stages, into its attempt's folder. */
public final class ExchangeWriter {
    private static final String OPTIONS = ", COMPRESSION lz4_raw, WRITE_BLOOM_FILTER false";

    /** A longer key is cut. That can make ranges uneven, never wrong. */
    private static final int SAMPLE_BYTES = 96;

    private static final int SAMPLES = 128;

    private final Database database;
    private final Volume volume;
    private final Path attempt;

    public ExchangeWriter(Database database, Volume volume, Path attempt) {
        this.database = database;
        this.volume = volume;
        this.attempt = attempt;
    }

    public Manifest.Partition write(String query, Assignment.Output output, Spread spread) {
        return write(query, output, spread, attempt.resolve("link-" + output.link()));
    }

    /** Writes rows into one file of a name, for {@link ExchangeReader#whole}. */
    public Manifest.Partition writeWhole(String query, String name) {
        return write(query, ExchangeReader.WHOLE, Spread.ANY, attempt.resolve(name));
    }

    private Manifest.Partition write(String query, Assignment.Output output, Spread spread, Path target) {
        List<Column> schema = database.describe(query);
        SqlTree trees = new SqlTree(database);
        List<String> items = new ArrayList<>();
        schema.forEach(column -> items.add(Sql.as(WireFormat.encode(column, trees), column.name())));
        Layout layout = Layout.of(output.partitioner(), output.buckets());
        if (layout != Layout.PLAIN) {
            items.add(Sql.as(route(layout, spread, output.buckets()), Layout.ROUTE));
        }
        // The route reads the values before they are encoded, so it must not see the select list's aliases.
        String rows = Sql.select(items, "(" + query + ") AS plain");

        Map<Integer, Manifest.DataFile> files = switch (layout) {
            case PLAIN -> Map.of(0, copy(rows, target, ", PRESERVE_ORDER false").get(0));
            case BUCKET_FILES -> bucketFiles(rows, target);
            case SORTED_BUCKETS, SORTED_KEYS ->
                Map.of(0, copy(rows + " ORDER BY " + Layout.ROUTE, target, "").get(0));
        };
        List<String> samples = layout == Layout.SORTED_KEYS
                ? samples(target, requireNonNull(files.get(0)).rows())
                : List.of();
        return new Manifest.Partition(schema, files, samples);
    }

    private static String route(Layout layout, Spread spread, int buckets) {
        if (layout == Layout.SORTED_KEYS) {
            // The empty text makes the key a BLOB; a short one of fixed size would be a BIGINT.
            return spread.order().stream()
                    .map(key -> "plain." + Sql.name(key.column()) + ", " + Sql.text(key.modifiers()))
                    .collect(joining(", ", "create_sort_key(", ", '', 'ASC NULLS LAST')"));
        }
        return spread.bucket("plain", buckets);
    }

    private Map<Integer, Manifest.DataFile> bucketFiles(String rows, Path folder) {
        Map<Integer, Manifest.DataFile> files = new TreeMap<>();
        for (Manifest.DataFile file : copy(rows, folder, ", PARTITION_BY (" + Layout.ROUTE + ")")) {
            Path bucket = requireNonNull(attempt.resolve(file.path()).getParent());
            String name = bucket.getFileName().toString();
            if (files.put(Integer.valueOf(name.substring(name.indexOf('=') + 1)), file) != null) {
                throw new IllegalStateException("DuckDB wrote two files for " + bucket);
            }
            volume.sync(bucket);
        }
        if (!files.isEmpty()) {
            volume.sync(folder);
        }
        return files;
    }

    private List<Manifest.DataFile> copy(String rows, Path target, String options) {
        return ParquetFiles.write(rows, target, OPTIONS + options, attempt, database, volume);
    }

    private List<String> samples(Path file, long rows) {
        long step = Math.max(1, rows / SAMPLES);
        return database.strings("SELECT left(hex(" + Layout.ROUTE + "), " + 2 * SAMPLE_BYTES + ") FROM "
                + ExchangeReader.scan(List.of(file)) + " WHERE file_row_number % " + step + " = " + step / 2);
    }
}
