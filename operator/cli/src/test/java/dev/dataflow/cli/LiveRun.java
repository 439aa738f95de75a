package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.runner.task.Attempt;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A stream that the command line runs in this process, until it is closed as by Ctrl-C. */
final class LiveRun implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Cli cli;
    private final StringWriter err = new StringWriter();
    private final FutureTask<Integer> status;
    private final Thread thread;

    LiveRun(Cli cli, String steps, String... flags) {
        this(cli, cli.job(steps), flags);
    }

    LiveRun(Cli cli, Path job, String... flags) {
        String[] arguments = Stream.concat(Stream.of("run", job.toString()), Stream.of(flags))
                .toArray(String[]::new);
        this.cli = cli;
        this.status = new FutureTask<>(
                () -> Main.execute(new PrintWriter(new StringWriter()), new PrintWriter(err), arguments));
        this.thread = new Thread(null, status, "command", Attempt.STACK_BYTES);
        thread.start();
    }

    /** Puts a whole file in place. */
    static void deliver(Cli cli, String name, String text) {
        try {
            Files.createDirectories(cli.folder().resolve(name).getParent());
            Files.move(cli.write(".arriving", text), cli.folder().resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The rows of a folder of Parquet files, each as text, in order. */
    static List<String> rows(Cli cli, String folder) {
        String[] names = cli.folder().resolve(folder).toFile().list((parent, name) -> name.endsWith(".parquet"));
        return names == null || names.length == 0
                ? List.of()
                : cli.duckDb("SELECT concat_ws(' ', *COLUMNS(*)) FROM '$DIR/" + folder + "/*.parquet' ORDER BY 1");
    }

    /** Waits until a folder has at least so many rows, and gives them. */
    List<String> await(String folder, int count) {
        Instant limit = Instant.now().plus(PATIENCE);
        while (true) {
            boolean ended = status.isDone();
            List<String> rows = rows(cli, folder);
            if (rows.size() >= count) {
                return rows;
            }
            assertThat(ended || Instant.now().isAfter(limit))
                    .as("%s has only %s; %s", folder, rows, err)
                    .isFalse();
            LockSupport.parkNanos(50_000_000);
        }
    }

    /** What it has printed. */
    String err() {
        return err.toString();
    }

    /** Waits until it has failed, and gives what it has printed. */
    String failure() {
        assertThat(status()).as(err()).isPositive();
        return err();
    }

    @Override
    public void close() {
        thread.interrupt();
        assertThat(status()).as(err()).isZero();
    }

    private int status() {
        try {
            return status.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            throw new AssertionError(e);
        }
    }
}
