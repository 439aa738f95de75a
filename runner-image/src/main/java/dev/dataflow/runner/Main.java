package dev.dataflow.runner;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.Json;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.Heartbeat;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.report.ReportWire;
import dev.dataflow.model.report.StreamProgress;
import dev.dataflow.runner.duckdb.Budget;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.task.Attempt;
import dev.dataflow.runner.task.DuckDbEngine;
import dev.dataflow.runner.task.Host;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A runner's pod: one attempt, from the assignment in its environment to its termination message. */
public final class Main {
    private static final Duration COLLECTION_PERIOD = Duration.ofMinutes(1);

    private final Timer timer = new Timer(true);
    private final Volume volume = new Volume();
    private final Path data;
    private final Assignment assignment;
    private final Scratch scratch;
    private final StringBuilder log = new StringBuilder();

    Main(Path data, String assignmentJson) {
        this.data = data;
        this.assignment = Json.read(assignmentJson, Assignment.class);
        this.scratch = new Scratch(data, assignment.job(), assignment.run());
    }

    public static void main(String[] args) {
        Database.preload();
        Report report = new Main(Path.of(Assignment.DATA_MOUNT), assignment()).run(Path.of("/dev/termination-log"));
        System.exit(report instanceof Report.Failed ? 1 : 0);
    }

    private static String assignment() {
        StringBuilder json = new StringBuilder();
        for (int part = 0; System.getenv(Assignment.VARIABLE + part) != null; part++) {
            json.append(System.getenv(Assignment.VARIABLE + part));
        }
        return json.toString();
    }

    Report run(Path terminationLog) {
        Budget budget = Budget.share(1);
        Runnable onFirstQuery = () ->
                say("first query after " + ManagementFactory.getRuntimeMXBean().getUptime() + " ms");
        Heartbeats heartbeats = new Heartbeats();
        // The JVM would collect its old objects only at the heap's limit, up to which a stream's pods would creep.
        every(COLLECTION_PERIOD, COLLECTION_PERIOD, System::gc);
        if (assignment.work() instanceof Assignment.Coordinate) {
            every(Duration.ZERO, Heartbeat.PERIOD, heartbeats::repeat);
        }
        Attempt attempt = new Attempt(
                new Host(data, data, volume, heartbeats::beat),
                new DuckDbEngine(volume, budget, onFirstQuery),
                assignment);
        CompletableFuture<Report> delivered = CompletableFuture.supplyAsync(
                () -> {
                    Report report = attempt.run(this::trace);
                    say(
                            report instanceof Report.Failed failed
                                    ? "failed: " + failed.failure().message()
                                    : "done");
                    sayPeakMemory();
                    deliver(ReportWire.of(report), terminationLog);
                    return report;
                },
                task -> new Thread(null, task, "task", Attempt.STACK_BYTES).start());
        // A pod that is told to end gives up its query, but finishes publishing if that has begun.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> attempt.stopAndAwait(delivered)));
        return delivered.join();
    }

    private void every(Duration delay, Duration period, Runnable work) {
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        work.run();
                    }
                },
                delay.toMillis(),
                period.toMillis());
    }

    /** What a coordinator prints for the operator. There is no end to these lines, so they are not kept on the volume. */
    private static final class Heartbeats {
        private long number;
        private @Nullable StreamProgress last;

        synchronized void beat(StreamProgress progress) {
            last = progress;
            repeat();
        }

        synchronized void repeat() {
            System.out.println(new Heartbeat(++number, last).line());
        }
    }

    private static void deliver(ReportWire wire, Path terminationLog) {
        wire.lines().forEach(System.out::println);
        try {
            Files.writeString(terminationLog, wire.message());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void sayPeakMemory() {
        volume.read(Path.of("/proc/self/status"))
                .lines()
                .filter(line -> line.startsWith("VmHWM"))
                .forEach(line -> say("peak memory " + Long.parseLong(line.replaceAll("\\D", "")) / 1024 + " MiB"));
    }

    private void trace(Throwable error) {
        StringWriter trace = new StringWriter();
        error.printStackTrace(new PrintWriter(trace));
        say(trace.toString());
    }

    /** Prints a line, and keeps the log so far on the volume, where it outlives the pod and even a kill. */
    private void say(String line) {
        System.out.println(line);
        log.append(line).append('\n');
        try {
            if (volume.exists(scratch.jobFolder())) {
                Path file = scratch.log(assignment.attempt());
                volume.createFolders(scratch.jobFolder(), requireNonNull(file.getParent()));
                Files.writeString(file, log);
            }
        } catch (IOException | UncheckedIOException e) {
            System.out.println("the log could not be kept: " + e.getMessage());
        }
    }
}
