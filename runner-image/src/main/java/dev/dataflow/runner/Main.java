package dev.dataflow.runner;

import dev.dataflow.runner.volume.Volume;

import dev.dataflow.model.Json;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.report.ReportWire;
import dev.dataflow.runner.duckdb.Budget;
import dev.dataflow.runner.task.Attempt;
import dev.dataflow.runner.task.Host;
import dev.dataflow.runner.volume.Scratch;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import static java.util.Objects.requireNonNull;

import java.lang.management.ManagementFactory;

/** A runner's pod: one attempt, from the assignment in its environment to its termination message. */
public final class Main {
    /** DuckDB's parser and binder recurse on the calling thread, once for each step of a chain. */
    public static final long STACK_BYTES = 256L << 20;

    private final StringBuffer log = new StringBuffer();

    private Main() {}

    /** Takes the shared volume's folder and the file for the termination message, or by default those of a pod. */
    public static void main(String[] args) throws InterruptedException {
        Path data = Path.of(args.length > 0 ? args[0] : Assignment.DATA_MOUNT);
        Path terminationLog = Path.of(args.length > 1 ? args[1] : "/dev/termination-log");
        new Main().run(data, terminationLog, assignment());
    }

    private static Assignment assignment() {
        StringBuilder json = new StringBuilder();
        for (int part = 0; System.getenv(Assignment.VARIABLE + part) != null; part++) {
            json.append(System.getenv(Assignment.VARIABLE + part));
        }
        return Json.read(json.toString(), Assignment.class);
    }

    private void run(Path data, Path terminationLog, Assignment assignment) throws InterruptedException {
        Budget budget = Budget.share(1, Path.of(System.getProperty("java.io.tmpdir"), "spill"));
        Runnable onFirstQuery = () -> say("first query after " + ManagementFactory.getRuntimeMXBean().getUptime() + " ms");
        Volume volume = new Volume();
        Attempt attempt = new Attempt(new Host(data, data, volume, budget, onFirstQuery), assignment);
        AtomicBoolean succeeded = new AtomicBoolean();
        Thread worker = new Thread(
                null,
                () -> {
                    Report report = attempt.run(this::trace);
                    succeeded.set(!(report instanceof Report.Failed));
                    say(report instanceof Report.Failed failed ? "failed: " + failed.failure().message() : "done");
                    keepLog(new Scratch(data, assignment.job(), assignment.run()), assignment.attempt(), volume);
                    deliver(ReportWire.of(report), terminationLog);
                },
                "task",
                STACK_BYTES);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(attempt, worker)));
        worker.start();
        worker.join();
        System.exit(succeeded.get() ? 0 : 1);
    }

    /** A pod that is told to end gives up its query, but finishes publishing if that has begun. */
    private static void stop(Attempt attempt, Thread worker) {
        try {
            while (worker.isAlive()) {
                attempt.stop();
                worker.join(100);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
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

    /** Copies the log to the volume, where it outlives the pod, unless the job's folder is gone. */
    private void keepLog(Scratch scratch, String attempt, Volume volume) {
        try {
            volume.read(Path.of("/proc/self/status"))
                    .lines()
                    .filter(line -> line.startsWith("VmHWM"))
                    .forEach(line -> say("peak memory " + Long.parseLong(line.replaceAll("\\D", "")) / 1024 + " MiB"));
            if (volume.exists(scratch.jobFolder())) {
                Path file = scratch.log(attempt);
                volume.createFolders(scratch.jobFolder(), requireNonNull(file.getParent()));
                volume.write(file, log.toString());
            }
        } catch (UncheckedIOException e) {
            say("the log could not be kept: " + e.getMessage());
        }
    }

    private void trace(Throwable error) {
        StringWriter trace = new StringWriter();
        error.printStackTrace(new PrintWriter(trace));
        say(trace.toString());
    }

    private void say(String line) {
        log.append(line).append('\n');
        System.out.println(line);
    }
}
