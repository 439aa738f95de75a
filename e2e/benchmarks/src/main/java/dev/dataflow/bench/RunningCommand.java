package dev.dataflow.bench;

import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The process of a {@link Command}, and what it prints. Closing it kills the process. */
final class RunningCommand implements Closeable {
    private static final int LINES_SHOWN = 30;

    private final String title;
    private final Path log;
    private final long startNanos;
    private final Process process;

    RunningCommand(Command command) throws IOException {
        title = command.title();
        log = Files.createTempFile("dataflow-bench", ".log");
        startNanos = System.nanoTime();
        try {
            process = new ProcessBuilder(command.arguments())
                    .directory(command.directory().toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException e) {
            Files.delete(log);
            throw e;
        }
    }

    Process process() {
        return process;
    }

    long startNanos() {
        return startNanos;
    }

    /** Returns the seconds from its start to its exit. */
    double awaitSuccess() throws IOException, InterruptedException {
        awaitExit(Command.PATIENCE);
        double seconds = Measurement.secondsSince(startNanos);
        if (process.exitValue() != 0) {
            throw exited();
        }
        return seconds;
    }

    void awaitExit(Duration patience) throws IOException, InterruptedException {
        if (!process.waitFor(patience.toSeconds(), TimeUnit.SECONDS)) {
            throw failure("did not end in " + patience.toMinutes() + " minutes");
        }
    }

    /** The failure of a process that has exited. */
    BenchException exited() throws IOException {
        return failure("exited with status " + process.exitValue());
    }

    @Override
    public void close() throws IOException {
        Command.kill(process);
        Files.delete(log);
    }

    private BenchException failure(String what) throws IOException {
        // Without the frames of a stack trace, which would push its message out of the last lines.
        List<String> lines = new String(Files.readAllBytes(log), StandardCharsets.UTF_8)
                .lines()
                .filter(line -> !line.startsWith("\tat "))
                .toList();
        return new BenchException(title + " " + what + ":\n"
                + String.join("\n", lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size())));
    }
}
