package dev.dataflow.runner.sink;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Format;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.commit.ParquetFiles;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.ParquetTypes;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.duckdb.SqlType;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** How each format is written. A value is stored without loss, or the job fails. */
public enum FileFormat {
    PARQUET("parquet", "FORMAT parquet") {
        @Override
        String store(String value, Column column, SqlTree trees) {
            Map<String, String> replacements = new HashMap<>(ParquetTypes.LOSSY);
            // Sums of integers are HUGEINT. As decimals they stay numbers for every reader.
            replacements.putAll(Map.of("HUGEINT", "DECIMAL(38, 0)", "UHUGEINT", "DECIMAL(38, 0)"));
            String stored = SqlType.replace(column.type(), replacements, trees);
            return stored.equals(column.type()) ? value : Sql.cast(value, stored);
        }
    },
    CSV("csv", "FORMAT csv, HEADER"),
    JSON("json", "FORMAT json"),
    TEXT("txt", "FORMAT csv, HEADER false, QUOTE '', ESCAPE ''") {
        @Override
        public List<String> selectList(List<String> values, List<Column> columns, SqlTree trees) {
            if (columns.size() != 1) {
                throw new DataflowException(
                        FailureCode.INVALID_JOB,
                        "the text format holds one column, but there are " + columns.size()
                                + "; join them in a map step, or write csv");
            }
            return super.selectList(values, columns, trees);
        }

        @Override
        String store(String value, Column column, SqlTree trees) {
            String line = Sql.cast(value, "VARCHAR");
            return "CASE WHEN NOT (contains(" + line + ", chr(10)) OR contains(" + line + ", chr(13))) THEN " + line
                    + " ELSE error('a line of text cannot be NULL or hold a line break; filter such rows, or write csv') END";
        }
    };

    private final String extension;
    private final String options;

    FileFormat(String extension, String options) {
        this.extension = extension;
        this.options = options;
    }

    public static FileFormat of(Format format) {
        return valueOf(format.name());
    }

    /** The select list that gives the values their columns' names, in types that the format holds. */
    public List<String> selectList(List<String> values, List<Column> columns, SqlTree trees) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> Sql.as(
                        store(values.get(i), columns.get(i), trees),
                        columns.get(i).name()))
                .toList();
    }

    String store(String value, Column column, SqlTree trees) {
        return value;
    }

    /** The name of a task's file. Names sort as the tasks do, and so keep a sort's order. */
    public String fileName(int task) {
        return String.format(Locale.ROOT, "part-%05d.%s", task, extension);
    }

    /** Writes a query's rows to one file and syncs it. The result names the file relative to {@code base}. */
    public Manifest.DataFile write(String query, Path file, Path base, Database database, Volume volume) {
        if (this == PARQUET) {
            return ParquetFiles.write(query, file, "", base, database, volume).get(0);
        }
        // DuckDB does not check its close, where NFS reports a failed write. This channel hears of the failure too.
        try (FileChannel witness = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            // A reader would take the ; in a lone name such as a;b for the delimiter.
            boolean quoted = this == CSV
                    && database.describe(query).stream()
                            .anyMatch(column -> column.name().matches("(?s).*[;|\t].*"));
            long rows = database.update("COPY (" + query + ") TO " + Sql.text(file.toString()) + " (" + options
                    + (quoted ? ", FORCE_QUOTE *" : "") + ", USE_TMP_FILE false)");
            witness.force(true);
            volume.sync(file);
            return new Manifest.DataFile(base.relativize(file).toString(), rows, volume.size(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
