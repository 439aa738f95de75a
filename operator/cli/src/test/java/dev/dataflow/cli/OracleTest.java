package dev.dataflow.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.runner.duckdb.Budget;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The one rule of meaning: a pipeline gives what DuckDB gives for the same steps in one process. */
class OracleTest {
    /**
     * Any of several equal keys may stand for them all, so their letter case and the signs of zero and NaN are dropped.
     * So are the quotes of what Parquet holds as text.
     */
    private static final String ROW_AS_TEXT = """
            SELECT regexp_replace(
                row(n, lower(k::VARCHAR), s, x, p)::VARCHAR, '-(0\\.0\\b|nan)|['']', '\\1', 'g')
            FROM (FROM %s)
            """;

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 20))
                .map(seed -> seed + Integer.getInteger("firstSeed", 0));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aRandomPipelineGivesDuckDbsAnswer(int seed) {
        Cli cli = new Cli(folder);
        try (Database oracle = new Database(Budget.share(1), "UTC")) {
            RandomPipeline pipeline = new RandomPipeline(seed, oracle, folder);
            String wide = System.getProperty("parallelism", "3");
            // A region's tasks all run at once, so it cannot be as wide.
            for (String way : List.of("1 Stages", wide + " Stages", (1 + seed % 3) + " Pipelined")) {
                String context = "seed " + seed + " at parallelism " + way + ":\n" + pipeline.yaml();
                Cli.Outcome outcome = cli.call(
                        "run", pipeline.yaml(), "--parallelism", way.split(" ")[0], "--execution", way.split(" ")[1]);

                assertThat(outcome.status()).as("%s%s", context, outcome.err()).isZero();
                for (Script.Rows rows : pipeline.written()) {
                    String files = Sql.text(folder.resolve("out/" + rows.name()) + "/*.parquet");
                    String expected = rows.name() + (rows.order() == null ? "" : " ORDER BY " + rows.order());
                    assertThat(texts(oracle, files, rows))
                            .as("%s of %s", rows.name(), context)
                            .isEqualTo(texts(oracle, expected, rows));
                }
            }
        }
    }

    private static List<String> texts(Database database, String table, Script.Rows rows) {
        return database.strings(ROW_AS_TEXT.formatted(table) + (rows.order() == null ? " ORDER BY 1" : ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"SMALLINT", "UBIGINT", "HUGEINT", "DECIMAL(12, 2)", "DECIMAL(38, 4)", "FLOAT", "DOUBLE"})
    void aggregatesGiveTheSameInTwoPhases(String type) {
        String exact =
                "sum(v), count(v), count(*), count_if(v > 3), min(v), max(v), bool_and(v > 0), bool_or(v > 90), bit_and(id), bit_or(id),"
                        + " bit_xor(id), any_value(k), approx_count_distinct(v), arg_min(id::VARCHAR, id), arg_max(v, id), min_by(v, id), max_by(v, id),"
                        + " sum(v) FILTER (id > 1000000)";
        String rounded = Stream.of(
                        "avg(v)",
                        "mean(v)",
                        "avg(v) FILTER (id < 0)",
                        "stddev(v)",
                        "stddev_pop(v)",
                        "stddev_samp(v)",
                        "variance(v)",
                        "var_pop(v)",
                        "var_samp(v)",
                        "covar_pop(v, id)",
                        "covar_samp(v, id)",
                        "corr(v, id)")
                .map(call -> "round(" + call + ", 6)")
                .collect(joining(", "));
        String columns = "id % 3 AS k, nullif(id * id % 101, 7)::" + type + " AS v";
        // One branch feeds the aggregate from within its task, and the other through an exchange.
        String steps = """
                - {generate: {rows: 1000}, parallelism: 3}
                - {name: far, extend: "%s", parallelism: 3}
                - {generate: {rows: 10}, parallelism: 1}
                - {name: near, extend: "%s", parallelism: 1}
                - union: [far, near]
                - keyBy: k
                - {aggregate: "%s, %s", parallelism: %d}
                - map: CAST(row(*COLUMNS(*)) AS VARCHAR) AS text
                - sort: text
                - take: 9
                """;
        Cli cli = new Cli(folder);
        List<String> expected = cli.duckDb("SELECT '\"' || CAST(row(*COLUMNS(*)) AS VARCHAR) || '\"' FROM (SELECT k, "
                + exact + ", " + rounded + " FROM (SELECT *, " + columns
                + " FROM (FROM range(1000) UNION ALL FROM range(10)) AS r(id)) GROUP BY k) ORDER BY 1");
        for (int tasks : List.of(1, 5)) {
            String job = steps.formatted(columns, columns, exact, rounded, tasks);

            assertThat(cli.call("run", job, "-o", "csv").lines()).endsWith(expected.toArray(String[]::new));
            assertThat(cli.call("explain", job).lines().get(6).contains("in two phases"))
                    .isEqualTo(!type.matches("UBIGINT|HUGEINT|.*38.*"));
        }
    }
}
