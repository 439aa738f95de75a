package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams whose columns change, in their files or on their way to a step that depends on them. */
class StreamColumnsTest {
    private static final String READ =
            "- {name: events, read: {path: in, format: json, schema: 'id INT, ts TIMESTAMP', watch: 10ms, eventTime: ts}}\n";
    private static final String WRITE = "\n- write: {path: out}\ncheckpoint: {interval: 50ms, path: kept}";

    @TempDir
    Path folder;

    private Cli cli;

    @BeforeEach
    void open() {
        cli = new Cli(folder);
    }

    @Test
    void aStreamKeepsItsColumnsWhenTheFilesThatGaveThemAreGone() throws IOException {
        String job =
                "- read: {path: in, watch: 10ms}\n- map: typeof(code) AS type, code\n- write: {path: out}\ncheckpoint: {interval: 50ms, path: kept}";
        cli.write("in/a.csv", "id,code\n1,x7\n");
        try (LiveRun run = new LiveRun(cli, job)) {
            run.await("out", 1);
        }
        Files.delete(folder.resolve("in/a.csv"));
        cli.call("validate", job).lines();
        cli.write("in/b.csv", "id,code\n2,7\n");
        try (LiveRun run = new LiveRun(cli, job)) {
            assertThat(run.await("out", 2)).containsExactly("VARCHAR 7", "VARCHAR x7");
        }
    }

    private LiveRun meetAnUnknownKey(String steps) {
        LiveRun run = new LiveRun(cli, READ + steps + WRITE);
        LiveRun.deliver(cli, "in/a.json", "{\"id\":1,\"ts\":\"2026-01-01 00:00:00\"}\n");
        run.await("out", 1);
        LiveRun.deliver(cli, "in/b.json", "{\"id\":2,\"extra\":1}\n");
        return run;
    }

    @Test
    void anUnknownKeyThatNoStepWouldUseIsLeftOut() {
        try (LiveRun run = meetAnUnknownKey("- extend: -id AS minus\n- map: minus")) {
            assertThat(run.await("out", 2)).containsExactly("-1", "-2");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "- extend: -id AS minus",
                "- map: to_json(events) AS raw",
                "- sql: SELECT e::VARCHAR AS raw FROM events AS e",
                "- map: concat(*COLUMNS(*)) AS raw\n- map: raw",
                "- distinct: {within: 1s}\n- map: id"
            })
    void anUnknownKeyThatWouldChangeTheOutputStopsTheStream(String steps) {
        assertThat(meetAnUnknownKey(steps).failure()).contains("in/b.json, line 1: the key 'extra'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            extend: ts - INTERVAL 1 HOUR AS TS            | whose column TS step
            map: '* REPLACE (now()::TIMESTAMP AS ts)'     | whose column ts step
            {name: other, generate: {rowsPerSecond: 1, eventTime: epoch_ms(id)}}\\n- {name: late, map: 'id::INT AS id, epoch_ms(id) AS ts'}\\n- union: [events, late] | differ in eventTime
            """)
    void aDistinctIsRefusedWhereEventTimeWouldMeanSomethingElse(String step, String why) {
        Cli.Outcome outcome =
                cli.call("validate", READ + "- " + step.replace("\\n", "\n") + "\n- distinct: {within: 1s}" + WRITE);
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains(why);
    }

    @Test
    void aDistinctDoesNotTakeOneColumnForAnotherAfterAnEdit() {
        String job = READ + "- extend: id + 1 AS next\n- map: id, next, ts AS ts\n- distinct: {within: 1h}" + WRITE;
        cli.write("in/a.json", "{\"id\":1,\"ts\":\"2026-01-01 00:00:00\"}\n");
        try (LiveRun run = new LiveRun(cli, job)) {
            run.await("out", 1);
        }
        assertThat(new LiveRun(cli, job.replace("id, next", "next, id")).failure())
                .contains("another order");
    }
}
