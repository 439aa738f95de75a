package dev.dataflow.runner.sink;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Format;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.ParquetTypes;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.duckdb.SqlType;
import java.util.HashMap;
import java.util.List;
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
    CSV("csv", "FORMAT csv, HEADER") {
        @Override
        String store(String value, Column column, SqlTree trees) {
            // Spark takes DuckDB's nan, inf and -inf for NULL, while DuckDB reads any letter case.
            return column.type().matches("FLOAT|DOUBLE")
                    ? "CASE WHEN isnan(" + value + ") THEN 'NaN' WHEN isinf(" + value + ") THEN CASE WHEN " + value
                            + " > 0 THEN 'Inf' ELSE '-Inf' END ELSE " + Sql.cast(value, "VARCHAR") + " END"
                    : value;
        }
    },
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

    String extension() {
        return extension;
    }

    /** Those of DuckDB's COPY. */
    String options() {
        return options;
    }
}
