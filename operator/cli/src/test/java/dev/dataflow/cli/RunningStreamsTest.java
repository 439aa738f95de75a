package dev.dataflow.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunningStreamsTest {
    private static final String COUNTS = """
            - {name: events, read: {path: in, format: csv, schema: "k VARCHAR, ts TIMESTAMP", watch: 10ms, eventTime: ts}}
            - {name: seen, write: {path: seen, mode: append}}
            - {from: events, keyBy: k}
            - window: {time: ts, size: 10s}
            - aggregate: count(*) AS total
            - map: k, second(window_start) AS start, total
            - write: {path: out, mode: append}
            checkpoint: {interval: 50ms, path: kept}
            """;

    @TempDir
    Path folder;

    private Cli cli;
    private int files;

    @BeforeEach
    void open() {
        cli = new Cli(folder);
    }

    /** Takes rows such as {@code a 12}: a key, and a second. */
    private void arrive(String into, String... rows) {
        LiveRun.deliver(
                cli,
                into + "/" + ++files + ".csv",
                Stream.of(rows)
                        .map(row -> row.replaceFirst(" (\\d\\d)", ",2026-01-01 00:00:$1")
                                        .replace(" never", ",") + "\n")
                        .collect(joining("", "k,ts\n", "")));
    }

    private void countTheFirstWindow() {
        try (LiveRun run = new LiveRun(cli, COUNTS)) {
            arrive("in", "a 01", "a 09", "b 05", "a 10");
            assertThat(run.await("out", 2)).containsExactly("a 0 2", "b 0 1");
        }
    }

    private void assertRefused(String job, String... words) {
        Cli.Outcome outcome = cli.call("run", job);
        assertThat(outcome.status()).as(outcome.err()).isPositive();
        assertThat(outcome.err()).contains(words);
    }

    @Test
    void aLateRowIsCountedAndKeptAndItsWindowIsNotWrittenAgain() {
        countTheFirstWindow();
        LiveRun run = new LiveRun(cli, COUNTS, "--parallelism", "2");
        try (run) {
            arrive("in", "a 03", "c never", "a 19", "a 20");
            assertThat(run.await("out", 3)).containsExactly("a 0 2", "a 10 2", "b 0 1");
        }
        assertThat(LiveRun.rows(cli, "late-rows/test")).containsExactly("a 2026-01-01 00:00:03", "c");
        assertThat(run.err()).contains("8 rows in, 11 out, 2 late, watermark 2026-01-01T00:00:20Z");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQuietInputHoldsTheWatermarkBackUnlessItHasAnIdleTimeout(boolean idles) {
        String job = COUNTS.replace("- {from: events, keyBy: k}", """
                - {name: quiet, read: {path: other, format: csv, schema: "k VARCHAR, ts TIMESTAMP", watch: 10ms, eventTime: ts%s}}
                - union: [events, quiet]
                - keyBy: k""".formatted(idles ? ", idleTimeout: 100ms" : ""));
        try (LiveRun run = new LiveRun(cli, job)) {
            arrive("in", "a 01", "a 25");
            run.await("seen", 2);
            arrive("in", "a 26");
            run.await("seen", 3);
            if (!idles) {
                arrive("other", "a 02", "a 11");
            }
            assertThat(run.await("out", 1)).containsExactly(idles ? "a 0 1" : "a 0 2");
        }
    }

    @Test
    void anEditThatLeavesTheStateValidGoesOnFromIt() {
        countTheFirstWindow();
        String edited = COUNTS.replace("- {from: events, keyBy: k}", "- {from: events, filter: k <> 'b'}\n- keyBy: k")
                .replace(", total\n", ", -total AS total\n");
        try (LiveRun run = new LiveRun(cli, edited)) {
            arrive("in", "a 11", "b 12", "a 20");
            assertThat(run.await("out", 3)).containsExactly("a 0 2", "a 10 -2", "b 0 1");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            size: 10s                 | size: 20s                                         | is new or has changed
            count(*)                  | count(ts)                                         | is new or has changed
            path: in,                 | path: in/*.csv,                                   | could read rows again
            {from: events, keyBy: k}  | {from: events, extend: k::BLOB AS k}\\n- keyBy: k | have other types now
            """)
    void anEditThatDoesNotFitTheStateWaitsForTheAnnotation(String before, String after, String why) throws IOException {
        countTheFirstWindow();
        String edited = COUNTS.replace(before, after.replace("\\n", "\n")).replace("path: out", "path: anew");
        assertRefused(edited, why, "dataflow.dev/rerun");
        assertThat(folder.resolve("anew")).doesNotExist();
        arrive("in", "z 59");
        Path annotated = cli.write(
                "job.yaml",
                Files.readString(cli.job(edited))
                        .replace("name: test", "name: test, annotations: {dataflow.dev/rerun: once}"));
        try (LiveRun run = new LiveRun(cli, annotated)) {
            assertThat(run.await("anew", 2)).contains("b 0 1");
        }
    }

    @Test
    void twinBranchesKeepTheirOwnStateWhenTheyChangePlaces() {
        String source = COUNTS.lines().limit(2).collect(joining("\n", "", "\n"));
        String branch = """
                - {from: events, filter: k = '%1$s'}
                - window: {time: ts, size: 10s}
                - aggregate: count(*) AS total
                - map: total
                - write: {path: %1$s, mode: append}
                """;
        String end = "checkpoint: {interval: 50ms, path: kept}";
        try (LiveRun run = new LiveRun(cli, source + branch.formatted("a") + branch.formatted("b") + end)) {
            arrive("in", "a 01", "a 02", "b 03");
            run.await("seen", 3);
        }
        try (LiveRun run = new LiveRun(cli, source + branch.formatted("b") + branch.formatted("a") + end)) {
            arrive("in", "c 30");
            assertThat(run.await("a", 1)).containsExactly("2");
            assertThat(run.await("b", 1)).containsExactly("1");
        }
    }

    @Test
    void aLastLineThatWaitsForItsBreakIsNotMadeLate() throws IOException {
        try (LiveRun run = new LiveRun(cli, COUNTS)) {
            Path slow = cli.write("in/0.csv", "k,ts\na,2026-01-01 00:00:01\na,2026-01-01 00:00:02");
            run.await("seen", 1);
            arrive("in", "a 25");
            run.await("seen", 2);
            arrive("in", "a 26");
            run.await("seen", 3);
            Files.writeString(slow, "\n", StandardOpenOption.APPEND);
            assertThat(run.await("out", 1)).containsExactly("a 0 2");
        }
    }

    @Test
    void aWindowOverWindowsWaitsForAllThatStartInIt() {
        String job = COUNTS.replace("- map: k, second(window_start) AS start, total", """
                - map: window_start AS ts, total
                - window: {time: ts, size: 15s}
                - aggregate: sum(total) AS totals
                - map: second(window_start) AS start, totals""");
        try (LiveRun run = new LiveRun(cli, job)) {
            arrive("in", "a 01", "a 11", "a 16");
            run.await("seen", 3);
            arrive("in", "a 17");
            run.await("seen", 4);
            arrive("in", "a 20");
            assertThat(run.await("out", 1)).containsExactly("0 4");
        }
    }

    @Test
    void aLateRowKeepsAValueThatParquetCouldNotHold() {
        String job = COUNTS.replace(
                "- {from: events, keyBy: k}", "- {from: events, extend: (1::HUGEINT << 100) + 1 AS big}\n- keyBy: k");
        try (LiveRun run = new LiveRun(cli, job)) {
            arrive("in", "a 01", "a 10");
            run.await("out", 1);
            arrive("in", "a 02");
            assertThat(run.await("late-rows/test", 1))
                    .containsExactly("a 2026-01-01 00:00:02 1267650600228229401496703205377");
        }
    }

    @Test
    void aBadValueStopsAStreamWithItsFileAndLine() {
        LiveRun run = new LiveRun(cli, COUNTS);
        arrive("in", "a 01");
        run.await("seen", 1);
        arrive("in", "a 02", "b,soon");
        assertThat(run.failure()).contains("in/2.csv, line 3", "soon");
    }

    @Test
    void damagedStateIsNotTakenForNone() throws IOException {
        countTheFirstWindow();
        Files.delete(folder.resolve(cli.files().stream()
                .filter(name -> name.matches("kept/.*parquet"))
                .findFirst()
                .orElseThrow()));
        assertRefused(COUNTS, "gone or damaged");
    }

    @Test
    void aSecondJobCannotTakeTheCheckpointsOfOneThatRuns() {
        try (LiveRun run = new LiveRun(cli, COUNTS)) {
            arrive("in", "a 01");
            run.await("seen", 1);
            assertRefused(COUNTS, "checkpoint.path belongs to the job");
        }
    }

    @Test
    void aSinkGetsOneSmallFileForEachCheckpointWithRowsAndOnlyTheLastCheckpointIsKept() {
        try (LiveRun run = new LiveRun(cli, COUNTS, "--parallelism", "3")) {
            arrive("in", IntStream.range(0, 50).mapToObj(key -> key + " 01").toArray(String[]::new));
            arrive("in", "a 30");
            run.await("out", 50);
        }
        assertThat(cli.files()).filteredOn(name -> name.startsWith("out/")).hasSize(1);
        assertThat(cli.files())
                .filteredOn(name -> name.matches("kept/[^/]*/(checkpoint|state)-[^/]*"))
                .hasSize(2);
        assertThat(folder.resolve(".dataflow")).doesNotExist();
    }

    @Test
    void boundedRowsJoinAStreamOnceAndOnlyAtItsStart() {
        String live =
                "- {name: live, read: {path: in, format: csv, schema: \"k VARCHAR, ts TIMESTAMP\", watch: 10ms}}\n";
        String history = "- {name: history, read: {path: old}}\n- union: [history, live]\n";
        String rest = "- map: k\n- write: {path: out}\ncheckpoint: {interval: 50ms, path: kept}\n";
        arrive("old", "past 01");
        for (String steps : List.of(live + history, live + history, live)) {
            try (LiveRun run = new LiveRun(cli, steps + rest)) {
                arrive("in", "now 02");
                run.await("out", files);
            }
        }
        assertThat(LiveRun.rows(cli, "out")).containsExactly("now", "now", "now", "past");
        arrive("older", "past 00");
        assertRefused(live + history.replace("old", "older") + rest, "older can join it only at its start");
    }

    @Test
    void aSourceThatIsEditedAwayAndBackReadsNothingTwice() {
        int rows = 0;
        for (String watched : List.of("in", "other", "in")) {
            try (LiveRun run = new LiveRun(cli, COUNTS.replace("path: in,", "path: " + watched + ","))) {
                arrive(watched, "a 0" + ++rows);
                assertThat(run.await("seen", rows)).hasSize(rows).doesNotHaveDuplicates();
            }
        }
    }

    @Test
    void eachRunSetsTheBadRowsOfAJoinedTableAside() {
        String job =
                "- {name: table, read: {path: table.csv, schema: k INT, badRows: {path: bad, max: 5}}}\n- {generate: {rowsPerSecond: 100}}\n"
                        + "- join: {with: table, condition: id % 2 = k}\n- write: {path: out}\ncheckpoint: {interval: 50ms, path: kept}";
        for (String bad : List.of("one", "two")) {
            cli.write("table.csv", "k,name\n1,odd\n" + bad + ",word\n");
            int before = LiveRun.rows(cli, "out").size();
            try (LiveRun run = new LiveRun(cli, job)) {
                run.await("out", before + 1);
            }
        }
        assertThat(cli.duckDb("SELECT text FROM '$DIR/bad/*.csv' ORDER BY 1")).containsExactly("one,word", "two,word");
    }

    @Test
    void aStreamThatHasNoCheckpointDoesNotAddToAFolderWithData() {
        countTheFirstWindow();
        assertRefused(COUNTS.replace(", mode: append", "").replace("kept", "other"), "already holds data");
    }

    @Test
    void unreadableRowsOfAStreamAreSetAside() {
        try (LiveRun run =
                new LiveRun(cli, COUNTS.replace("watch: 10ms", "watch: 10ms, badRows: {path: bad, max: 5}"))) {
            arrive("in", "a 01", "b,soon", "a 10");
            assertThat(run.await("out", 1)).containsExactly("a 0 1");
        }
        assertThat(cli.duckDb("SELECT file || ' ' || line || ' ' || text FROM '$DIR/bad/*.csv'"))
                .containsExactly("in/1.csv 3 b,soon");
    }

    /** Enough groups for the states to be compacted, and enough rows for tasks to write their own files. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "window: {time: ts, size: 60s, slide: 20s}\n- aggregate: sum(id) AS ids, avg(id) AS mean, arg_max(ts, id) AS newest",
                "distinct: {within: 70s}"
            })
    void aStreamThatEndsGivesTheAnswerOfItsBatch(String steps) {
        String job = """
                - generate: {rows: 200000, %s eventTime: epoch_ms(id)}
                - extend: epoch_ms(id) AS ts
                - keyBy: (id * id // 7) %% 40009 AS k
                - %s
                - write: {path: %s}
                parallelism: 2
                """;
        cli.call("run", job.formatted("", steps, "batch")).lines();
        cli.call("run", job.formatted("rowsPerSecond: 200000,", steps, "stream"))
                .lines();
        assertThat(LiveRun.rows(cli, "stream")).hasSizeGreaterThan(40_000).isEqualTo(LiveRun.rows(cli, "batch"));
        assertThat(folder.resolve("stream/_SUCCESS")).exists();
    }

    @Test
    void theClockOfAStreamMoves() {
        cli.call("run", "- generate: {rows: 20, rowsPerSecond: 20}\n- map: now() AS seen\n- write: {path: out}")
                .lines();
        assertThat(Set.copyOf(LiveRun.rows(cli, "out"))).hasSizeGreaterThan(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            aggregate: count(*)                                    | put a window step above it
            sort: id                                               | cannot be sorted or limited
            limit: 3                                               | cannot be sorted or limited
            distinct: {}                                           | give it within
            map: 'row_number() OVER ()'                            | has no OVER
            sql: SELECT id FROM input GROUP BY id                  | keyBy, window and aggregate
            sql: SELECT * FROM input ORDER BY id                   | in no order
            sql: SELECT a.id FROM live a JOIN live b USING (id)    | only with a bounded side
            sql: SELECT id FROM fixed LEFT JOIN live USING (id)    | only with a bounded side
            sql: SELECT id FROM fixed EXCEPT FROM live             | only with a bounded side
            {map: id, cache: 1h}                                   | remove cache
            distinct: {within: 1s}                                 | set eventTime there
            """)
    void whatNeedsTheEndOfAStreamIsRefused(String step, String remedy) {
        Cli.Outcome outcome = cli.call(
                "validate",
                (step.contains("fixed") ? "- {name: fixed, generate: {rows: 3}}\n" : "")
                        + "- {name: live, generate: {rowsPerSecond: 1}}\n- " + step + "\n- write: {path: out}");
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains(remedy);
    }

    @ParameterizedTest
    @CsvSource({
        "path: out, path: in/out, read by the stream itself",
        "path: kept, path: in/kept, looks for input",
        "path: kept, path: out/kept, overlaps checkpoint.path"
    })
    void aStreamKeepsItsFoldersApart(String before, String after, String why) {
        assertRefused(COUNTS.replace(before, after), why);
    }
}
