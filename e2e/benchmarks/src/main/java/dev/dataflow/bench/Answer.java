package dev.dataflow.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What DuckDB computes for a workload in one process, and the comparison of an engine's output with it. */
final class Answer {
    /** Sums of floating-point numbers depend on their order. */
    private static final double RELATIVE_TOLERANCE = 1e-9;

    /** Where DuckDB averages or divides decimals into a DOUBLE, Spark rounds to six places or more. */
    private static final double DECIMAL_TOLERANCE = 1e-6;

    private final Duck duck;
    private final Workload workload;
    private final Map<String, String> types;

    /** Computes the answer in a database that already has the workload's inputs as views. */
    Answer(Duck duck, Workload workload) {
        this.duck = duck;
        this.workload = workload;
        duck.execute("CREATE TABLE expected AS " + workload.duckDbQuery());
        types = typesOf("expected");
        sortIfUnordered("expected");
    }

    /** The first way in which a folder of Parquet files is not this answer. */
    Optional<String> differenceFrom(Path output) throws IOException {
        duck.execute("CREATE OR REPLACE TABLE actual AS FROM "
                + Duck.scan(output, "parquet", !workload.partitionBy().isEmpty()));
        try {
            return difference();
        } finally {
            duck.execute("DROP TABLE actual");
        }
    }

    /** Ends the benchmark if the output of the run with this title is not this answer. */
    void check(String title, Path output) throws IOException {
        Optional<String> difference = differenceFrom(output);
        if (difference.isPresent()) {
            throw new BenchException("The answer of " + title + " is not DuckDB's: " + difference.get());
        }
    }

    long rows() {
        return Long.parseLong(count("expected"));
    }

    private Optional<String> difference() {
        Map<String, String> actualTypes = typesOf("actual");
        if (!actualTypes.keySet().equals(types.keySet())) {
            return Optional.of("its columns are " + actualTypes.keySet() + ", not " + types.keySet());
        }
        if (!count("actual").equals(count("expected"))) {
            return Optional.of("it has " + count("actual") + " rows, not " + count("expected"));
        }
        sortIfUnordered("actual");
        String differs = actualTypes.entrySet().stream()
                .map(column -> differs(column.getKey(), column.getValue()))
                .collect(joining(" OR "));
        return duck
                .query("SELECT CAST(a AS VARCHAR), CAST(e AS VARCHAR) FROM expected e POSITIONAL JOIN actual a WHERE "
                        + differs + " LIMIT 1")
                .stream()
                .findFirst()
                .map(rows -> "it has " + rows.get(0) + " in place of " + rows.get(1));
    }

    private String differs(String column, String actualType) {
        String expected = "e." + Duck.name(column);
        String actual = "a." + Duck.name(column);
        String distinct = expected + " IS DISTINCT FROM " + actual;
        if (!floating(column)) {
            return "(" + distinct + ")";
        }
        double rounding = actualType.startsWith("DECIMAL") ? DECIMAL_TOLERANCE : 0;
        String close = "isfinite(%1$s) AND abs(%1$s - %2$s) <= %3$s * abs(%1$s) + %4$s"
                .formatted(expected, actual, RELATIVE_TOLERANCE, rounding);
        return "(" + distinct + " AND (" + close + ") IS NOT TRUE)";
    }

    /** By the exact columns first, so that rounding does not pair the wrong rows. */
    private void sortIfUnordered(String table) {
        if (!workload.sorted()) {
            String order = types.keySet().stream()
                    .sorted(Comparator.comparing(this::floating))
                    .map(Duck::name)
                    .collect(joining(", "));
            duck.execute("CREATE OR REPLACE TABLE %1$s AS FROM %1$s ORDER BY %2$s".formatted(table, order));
        }
    }

    private boolean floating(String column) {
        return "DOUBLE".equals(types.get(column)) || "FLOAT".equals(types.get(column));
    }

    private Map<String, String> typesOf(String table) {
        Map<String, String> columns = new LinkedHashMap<>();
        duck.query("DESCRIBE " + table).forEach(column -> columns.put(column.get(0), column.get(1)));
        return columns;
    }

    private String count(String table) {
        return duck.query("SELECT count(*) FROM " + table).get(0).get(0);
    }
}
