package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command as a process of its own, which is stopped while it overwrites a folder. */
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
        // A shell starts its background jobs deaf to Ctrl-C, and this test may be one of them.
        Process run = new ProcessBuilder(
                        "env",
                        "--default-signal=INT",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "run",
                        cli.job(STEPS.formatted(1_000_000_000_000L, "1e-6")).toString())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(run.inputReader().lines().anyMatch(line -> line.contains("started")))
                    .isTrue();
            new ProcessBuilder("kill", "-" + signal, Long.toString(run.pid()))
                    .start()
                    .waitFor();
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
}
