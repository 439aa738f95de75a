package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command as a process of its own, which is stopped by a signal. */
class InterruptionTest {
    private static final String STEPS = "- generate: {rows: %d}\n- map: md5(id::VARCHAR)\n- filter: random() < %s\n"
            + "- write: {path: out, format: text, mode: overwrite}\nparallelism: 2";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"INT", "KILL"})
    void theOldOutputStaysWholeAndTheNextRunWorks(String signal) throws IOException, InterruptedException {
        Cli cli = new Cli(folder);
        cli.write("out/old.txt", "old\n");
        Process run = start(cli.job(STEPS.formatted(1_000_000_000_000L, "1e-6")));
        try {
            assertThat(run.inputReader().lines().anyMatch(line -> line.contains("started")))
                    .isTrue();
            send(signal, run);
            assertThat(run.waitFor()).isNotZero();
        } finally {
            run.destroyForcibly();
        }

        assertThat(cli.files())
                .filteredOn(name -> !signal.equals("KILL") || !name.startsWith(".dataflow"))
                .containsExactly("out", "out/old.txt");
        cli.call("run", STEPS.formatted(2, "2")).lines();
        assertThat(cli.files()).containsExactly("out", "out/_SUCCESS", "out/part-00000.txt", "out/part-00001.txt");
    }

    @Test
    void ctrlCEndsAStreamWellAfterALastCheckpoint() throws IOException, InterruptedException {
        Cli cli = new Cli(folder);
        Process run = start(cli.job(
                "- generate: {rowsPerSecond: 1000}\n- write: {path: out, format: csv}\ncheckpoint: {interval: 200ms}"));
        List<String> lines;
        try {
            assertThat(run.inputReader()
                            .lines()
                            .anyMatch(
                                    Pattern.compile("checkpoint \\d+: [1-9].*").asMatchPredicate()))
                    .isTrue();
            send("INT", run);
            lines = run.inputReader().lines().toList();
            assertThat(run.waitFor()).as(lines.toString()).isZero();
        } finally {
            run.destroyForcibly();
        }

        String rows = cli.duckDb("SELECT count(*) FROM '$DIR/out/*.csv'").get(0);
        assertThat(String.join("\n", lines))
                .matches("(?s).*takes a last checkpoint.*checkpoint (\\d+): " + rows + " rows in, " + rows
                        + " out\nStopped at checkpoint \\1; without checkpoint.path, a next run starts over");
        assertThat(cli.files()).allMatch(name -> name.startsWith("out"));
    }

    private static Process start(Path job) throws IOException {
        // A shell starts its background jobs deaf to Ctrl-C, and this test may be one of them.
        return new ProcessBuilder(
                        "env",
                        "--default-signal=INT",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "run",
                        job.toString())
                .redirectErrorStream(true)
                .start();
    }

    private static void send(String signal, Process process) throws IOException, InterruptedException {
        new ProcessBuilder("kill", "-" + signal, Long.toString(process.pid()))
                .start()
                .waitFor();
    }
}
