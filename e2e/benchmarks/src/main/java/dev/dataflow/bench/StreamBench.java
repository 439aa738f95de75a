package dev.dataflow.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command line of {@code e2e/bench streams}. */
@CommandLine.Command(
        name = "streams",
        description = "Measures the throughput, latency and recovery of streams beside Flink.",
        sortOptions = false)
final class StreamBench implements Callable<Integer> {
    enum Part {
        THROUGHPUT,
        LATENCY,
        RECOVERY
    }

    @Option(names = "--scale", paramLabel = "N", description = "Millions of events (default: ${DEFAULT-VALUE}).")
    private double scale = 20;

    @Option(
            names = "--measure",
            split = ",",
            paramLabel = "NAME",
            description = "Any of throughput, latency and recovery (default: all that the engines allow).")
    private List<Part> parts = new ArrayList<>();

    @Option(
            names = "--checkpoint-interval",
            paramLabel = "TIME",
            description = "Replaces every job's interval, for all engines alike, such as 10s.")
    private @Nullable String interval;

    @Option(
            names = "--arrivals",
            paramLabel = "N",
            description = "Files whose latency is measured (default: ${DEFAULT-VALUE}).")
    private int arrivals = 600;

    @Option(names = "--kills", paramLabel = "N", description = "Kills of each kind of pod (default: ${DEFAULT-VALUE}).")
    private int kills = 5;

    @Mixin
    private Options options;

    @Override
    public Integer call() throws IOException {
        options.require(arrivals > 0, "--arrivals must be at least 1");
        options.require(kills > 0, "--kills must be at least 1");
        options.require(
                interval == null || interval.matches("[1-9][0-9]*m?s"),
                "--checkpoint-interval must be like 500ms or 10s");
        options.require(
                !parts.contains(Part.RECOVERY) || engines().contains(EngineKind.CLUSTER),
                "recovery needs cluster in --engines");
        return options.run(scale, this::measure);
    }

    private void measure() throws IOException, InterruptedException {
        List<Workload> backlogs = catalog("streams").select(options.workloads());
        Workload relay = catalog("live").workload("relay");
        Map<EngineKind, StreamEngine> prepared = new EnumMap<>(EngineKind.class);
        for (EngineKind kind : engines()) {
            prepared.put(kind, kind.prepareForStreams(Options.projectRoot()));
        }
        DataCache cache = DataCache.ofUser(scale);
        if (wanted(Part.THROUGHPUT)) {
            throughput(backlogs, prepared, cache);
        }
        if (wanted(Part.LATENCY)) {
            System.out.println(new Latency(relay, cache.root(), arrivals).measure(prepared));
        }
        if (wanted(Part.RECOVERY) && prepared.get(EngineKind.CLUSTER) instanceof ClusterEngine cluster) {
            System.out.println(new Recovery(relay, kills).measure(cluster));
        }
        System.out.printf(
                "%s%s.%n", interval == null ? "" : "--checkpoint-interval " + interval + ". ", Machine.describe());
    }

    private void throughput(List<Workload> workloads, Map<EngineKind, StreamEngine> streams, DataCache cache)
            throws IOException, InterruptedException {
        Map<EngineKind, Engine> engines = new EnumMap<>(EngineKind.class);
        streams.forEach((kind, engine) -> engines.put(kind, new BacklogEngine(engine)));
        List<Result> results = new Contest(cache, engines, options.runs()).holdAll(workloads);
        OptionalLong events = OptionalLong.of(EventInput.count(scale));
        System.out.println(new Report(engines.keySet(), EngineKind.FLINK, events, results).markdown());
        System.out.printf("%s million events, %s.%n%n", cache.scaleName(), options.describe());
    }

    private Catalog catalog(String collection) {
        return options.catalog(
                collection, EngineKind.FLINK, job -> interval == null ? job : job.withCheckpointInterval(interval));
    }

    private Set<EngineKind> engines() {
        return options.enginesOr(EngineKind.CLUSTER, EngineKind.CLI, EngineKind.FLINK);
    }

    private boolean wanted(Part part) {
        return parts.isEmpty() || parts.contains(part);
    }
}
