package dev.dataflow.bench;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The command line of {@code e2e/bench}. The report goes to stdout, and progress to stderr. */
@CommandLine.Command(
        name = "e2e/bench",
        description = "Times Dataflow beside Spark and DuckDB, and compares their answers.",
        sortOptions = false)
public final class Bench implements Callable<Integer> {
    private static final Duration CLEAN_UP_TIME = Duration.ofMinutes(3);

    @Option(names = "--scale", paramLabel = "N", description = "TPC-H scale factor (default: ${DEFAULT-VALUE}).")
    private double scale = 10;

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Runs on each engine, of which the median counts (default: ${DEFAULT-VALUE}).")
    private int runs = 3;

    @Option(
            names = "--workloads",
            split = ",",
            paramLabel = "NAME",
            description = "Workloads or groups of them (default: all).")
    private List<String> workloads = new ArrayList<>();

    @Option(
            names = "--engines",
            split = ",",
            paramLabel = "NAME",
            description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
    private List<EngineKind> engines = new ArrayList<>(List.of(EngineKind.values()));

    @Option(
            names = "--parallelism",
            paramLabel = "N",
            description = "Replaces every job's parallelism; 0 leaves it to the planner (default: as each job has it).")
    private @Nullable Integer parallelism;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    @Spec
    private CommandSpec spec;

    public static void main(String[] arguments) {
        CountDownLatch cleanedUp = new CountDownLatch(1);
        Thread main = Thread.currentThread();
        // Ctrl-C would otherwise end the JVM with jobs in the cluster and data on its volume.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            main.interrupt();
            if (!Uninterruptibles.awaitUninterruptibly(cleanedUp, CLEAN_UP_TIME)) {
                System.err.println("Gave up waiting for the clean-up");
            }
        }));
        int status;
        try {
            status = new CommandLine(new Bench())
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .execute(arguments);
        } finally {
            cleanedUp.countDown();
        }
        System.exit(status);
    }

    @Override
    public Integer call() throws IOException {
        require(scale > 0 && Double.isFinite(scale), "--scale must be above 0");
        require(runs > 0, "--runs must be at least 1");
        require(parallelism == null || parallelism >= 0, "--parallelism must not be negative");
        try {
            measure(Path.of(System.getProperty("project.root", ".")).toAbsolutePath());
            return ExitCode.OK;
        } catch (BenchException e) {
            System.err.println(e.getMessage());
        } catch (InterruptedException e) {
            System.err.println("Interrupted");
        }
        return ExitCode.SOFTWARE;
    }

    private void measure(Path root) throws IOException, InterruptedException {
        Catalog catalog = new Catalog(
                root.resolve("e2e/benchmarks/src/main/resources"),
                parallelism == null ? OptionalInt.empty() : OptionalInt.of(parallelism));
        List<Workload> chosen = catalog.select(workloads);
        Map<EngineKind, Engine> prepared = new EnumMap<>(EngineKind.class);
        for (EngineKind kind : Set.copyOf(engines)) {
            prepared.put(kind, kind.prepare(root));
        }
        DataCache cache = DataCache.ofUser(scale);
        Contest contest = new Contest(cache, prepared, runs);
        List<Result> results = new ArrayList<>();
        for (Workload workload : chosen) {
            results.add(contest.hold(workload));
        }
        System.out.println(new Report(prepared.keySet(), results).markdown());
        System.out.printf(
                "TPC-H scale factor %s, %s%s. %s.%n",
                cache.scaleName(),
                runs == 1 ? "one run" : "median of " + runs + " runs",
                parallelism == null ? "" : ", --parallelism " + parallelism,
                Machine.describe());
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(spec.commandLine(), message);
        }
    }
}
