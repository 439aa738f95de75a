package dev.dataflow.bench;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.Closer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Runs a workload on every engine in turn, so that a slow minute of the machine falls on all of them alike. */
record Contest(DataCache cache, Map<EngineKind, Engine> engines, int runs) {
    List<Result> holdAll(List<Workload> workloads) throws IOException, InterruptedException {
        List<Result> results = new ArrayList<>();
        for (Workload workload : workloads) {
            results.add(hold(workload));
        }
        return results;
    }

    private Result hold(Workload workload) throws IOException, InterruptedException {
        try (Closer closer = Closer.create();
                Duck duck = new Duck(Files.createDirectories(cache.root()))) {
            for (Input input : workload.inputs()) {
                duck.execute(input.duckDbView(cache.folderOf(input)));
            }
            Map<EngineKind, Workspace> workspaces = new EnumMap<>(EngineKind.class);
            for (Map.Entry<EngineKind, Engine> engine : engines.entrySet()) {
                Workspace workspace =
                        closer.register(Workspace.in(engine.getValue().volume().orElse(cache.root())));
                for (Input input : workload.inputs()) {
                    workspace.add(input, cache.folderOf(input));
                }
                workspaces.put(engine.getKey(), workspace);
            }
            // This also brings the inputs into the page cache, so that no engine pays for reading them first.
            Answer answer = new Answer(duck, workload);

            ListMultimap<EngineKind, Measurement> measurements = ArrayListMultimap.create();
            for (int run = 1; run <= runs; run++) {
                for (Map.Entry<EngineKind, Workspace> turn : workspaces.entrySet()) {
                    EngineKind kind = turn.getKey();
                    measurements.put(kind, measure(kind, new Trial(workload, turn.getValue(), run), answer));
                }
            }
            return new Result(workload.name(), measurements);
        }
    }

    private Measurement measure(EngineKind kind, Trial trial, Answer answer) throws IOException, InterruptedException {
        String title = trial.workload().name() + " on " + kind;
        Measurement measurement = Objects.requireNonNull(engines.get(kind)).run(trial, answer.rows());
        answer.check(title, trial.output());
        Folders.remove(trial.output());
        System.err.printf(
                Locale.ROOT, "%s, run %d of %d: %.2f s%n", title, trial.number(), runs, measurement.seconds());
        return measurement;
    }
}
