package dev.dataflow.bench;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command line of {@code e2e/bench}. The report goes to stdout, and progress to stderr. */
@CommandLine.Command(
        name = "e2e/bench",
        description = "Times Dataflow beside Spark and DuckDB, and compares their answers.",
        subcommands = StreamBench.class,
        sortOptions = false)
public final class Bench implements Callable<Integer> {
    private static final Duration CLEAN_UP_TIME = Duration.ofMinutes(3);

    @Option(names = "--scale", paramLabel = "N", description = "TPC-H scale factor (default: ${DEFAULT-VALUE}).")
    private double scale = 10;

    @Mixin
    private Options options;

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
        return options.run(scale, this::measure);
    }

    private void measure() throws IOException, InterruptedException {
        List<Workload> chosen =
                options.catalog("workloads", EngineKind.SPARK, job -> job).select(options.workloads());
        Map<EngineKind, Engine> prepared = new EnumMap<>(EngineKind.class);
        for (EngineKind kind :
                options.enginesOr(EngineKind.CLUSTER, EngineKind.CLI, EngineKind.SPARK, EngineKind.DUCKDB)) {
            prepared.put(kind, kind.prepare(Options.projectRoot()));
        }
        DataCache cache = DataCache.ofUser(scale);
        List<Result> results = new Contest(cache, prepared, options.runs()).holdAll(chosen);
        System.out.println(new Report(prepared.keySet(), EngineKind.SPARK, OptionalLong.empty(), results).markdown());
        System.out.printf(
                "TPC-H scale factor %s, %s. %s.%n", cache.scaleName(), options.describe(), Machine.describe());
    }
}
