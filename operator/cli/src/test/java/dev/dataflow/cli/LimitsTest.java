package dev.dataflow.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.Json;
import dev.dataflow.model.spec.Limits;
import dev.dataflow.runner.duckdb.Nesting;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job at a stated limit is accepted, and one beyond it is refused in one line before any work. */
class LimitsTest {
    private static final String SOURCE = "- generate: {rows: 1}\n";
    private static final String SINK = "- take: 1\n";
    private static final String TOO_DEEP =
            "step deep: its SQL is nested more than 128 levels deep; split it into steps";

    private Cli cli;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        cli = new Cli(folder);
    }

    private void assertRefused(String steps, String message, String... flags) {
        Cli.Outcome outcome = cli.call("run", steps, flags);

        assertThat(outcome.err()).startsWith("error: ").contains(message).hasLineCount(1);
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(cli.files()).isEmpty();
    }

    private static String around(String operation, String sql) {
        return SOURCE + "- {name: deep, " + operation + ": " + Json.write(sql) + "}\n" + SINK;
    }

    @Test
    void steps() {
        assertRefused(
                SOURCE + "- map: id\n".repeat(Limits.STEPS - 1) + SINK, "spec.pipeline may have at most 200 items");
    }

    @Test
    void theLongestChainOfQueriesRuns() {
        String step = "- sql: SELECT id + 1 AS id FROM (FROM input WHERE id >= 0)\n";

        assertThat(cli.call("run", SOURCE + step.repeat(Limits.STEPS - 2) + SINK, "-o", "csv")
                        .lines())
                .contains("198");
    }

    @Test
    void theLengthOfSql() {
        String longest = "len('" + "(".repeat(Limits.SQL_LENGTH - 12) + "') AS n";

        assertThat(cli.rows(around("map", longest))).containsExactly("65524");
        assertRefused(around("map", longest + "n"), "step deep: map may have at most 65536 characters");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            map | ''                     | id    | +id    | 1
            map | abs(                   | id    | )      | 1
            map | 'CASE WHEN true THEN ' | id    | ' END' | 1
            map | '(SELECT '             | id    | )      | 2
            map | ''                     | id    | ::INT  | 1
            sql | FROM (                 | input | )      | 1
            """)
    void theNestingOfSql(String operation, String opening, String core, String closing, int levelsEach) {
        String inner = operation.equals("sql") ? "FROM " + core : core;
        int most = (Nesting.LEVELS - 2) / levelsEach;
        int longest = (Limits.SQL_LENGTH - inner.length()) / (opening + closing).length();

        assertThat(cli.call("run", around(operation, opening.repeat(most) + inner + closing.repeat(most)), "-o", "csv")
                        .lines())
                .endsWith("0");
        for (int times : List.of(Nesting.LEVELS / levelsEach + 1, 500, longest)) {
            assertRefused(around(operation, opening.repeat(times) + inner + closing.repeat(times)), TOO_DEEP);
        }
    }

    @Test
    void bracketsThatAreNeverClosed() {
        assertRefused(around("filter", "(".repeat(Limits.SQL_LENGTH)), TOO_DEEP);
    }

    @Test
    void columns() {
        String list =
                IntStream.range(0, Limits.COLUMNS).mapToObj(i -> "1 c" + i).collect(joining(","));

        assertThat(cli.call("run", around("map", list), "-o", "csv").lines().get(1))
                .hasSize(2 * Limits.COLUMNS - 1);
        assertRefused(around("extend", list), "step deep: it has 4097 columns, and the limit is 4096");
    }

    @Test
    void parallelism() {
        String steps = SOURCE + SINK;

        assertThat(cli.call("explain", steps + "parallelism: 10000").out()).contains("x10000");
        assertRefused(steps + "parallelism: 10001", "spec.parallelism must be at most 10000");
        assertRefused(SOURCE + "- {take: 1, parallelism: 10001}", "step take-2: parallelism must be at most 10000");
        assertRefused(steps, "10000", "--parallelism", "10001");
    }

    @Test
    void theWindowsThatHoldOneRow() {
        String steps = SOURCE + "- window: {time: to_timestamp(id), size: %ds, slide: 1s}\n- aggregate: count(*)\n"
                + "- aggregate: count(*)\n" + SINK;

        assertThat(cli.rows(steps.formatted(Limits.WINDOWS_PER_ROW))).containsExactly("10000");
        assertRefused(steps.formatted(Limits.WINDOWS_PER_ROW + 1), "step window-2: ");
    }

    @Test
    void theEdgesOfAPlan() {
        String doubled = IntStream.range(0, 90)
                .mapToObj(i -> "- {name: a%2$d, union: [a%1$d, b%1$d]}\n- {name: b%2$d, union: [a%1$d, b%1$d]}\n"
                        .formatted(i, i + 1))
                .collect(joining());

        assertRefused(
                "- {name: a0, generate: {rows: 1}}\n- {name: b0, map: id}\n" + doubled + "- union: [a90, b90]\n" + SINK,
                "step a12: with it, the plan has more than 4000 edges");
    }

    @Test
    void theSizeOfAJobFile() {
        String params = IntStream.range(0, 1100)
                .mapToObj(i -> "  p" + i + ": " + "x".repeat(1000) + "\n")
                .collect(joining());

        assertRefused(SOURCE + SINK + "params:\n" + params, "1048576");
    }

    @Test
    void theDepthOfAJobFile() {
        assertRefused(SOURCE + SINK + "params: " + "[".repeat(100_000), "50");
    }

    @Test
    void theAliasesOfAJobFile() {
        String laughs = IntStream.range(0, 120)
                .mapToObj(i -> "  p%2$d: &p%2$d [*p%1$d, *p%1$d]\n".formatted(i, i + 1))
                .collect(joining());

        assertRefused(SOURCE + SINK + "params:\n  p0: &p0 [x]\n" + laughs, "200");
        assertRefused(SOURCE + SINK + "params: &loop {again: *loop}", "spec.params.again must be one string");
    }
}
