package dev.dataflow.bench;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The time from a file's arrival until all its rows are visible in the sink.
 *
 * @param scratch the folder for the workspaces of engines that reach every one
 */
record Latency(Workload workload, Path scratch, int files) {
    /** Returns a Markdown table with a row for each engine. */
    String measure(Map<EngineKind, StreamEngine> engines) throws IOException, InterruptedException {
        Table table = new Table("latency", List.of("files", "median, s", "99th percentile, s", "longest, s"));
        for (Map.Entry<EngineKind, StreamEngine> engine : engines.entrySet()) {
            List<Double> seconds = seconds(engine.getKey(), engine.getValue());
            Map<Integer, Double> percentiles =
                    Quantiles.percentiles().indexes(50, 99, 100).compute(seconds);
            List<String> cells = new ArrayList<>(List.of(Integer.toString(seconds.size())));
            percentiles.values().forEach(value -> cells.add(Table.decimal(value)));
            table.add(engine.getKey().toString(), cells);
        }
        return table.markdown();
    }

    private List<Double> seconds(EngineKind kind, StreamEngine engine) throws IOException, InterruptedException {
        String title = "latency on " + kind;
        System.err.println("Measuring " + title);
        try (Workspace workspace = Workspace.in(engine.volume().orElse(scratch));
                Duck duck = new Duck(workspace.folder())) {
            Trial trial = Traffic.prepare(workload, workspace);
            try (RunningStream stream = engine.start(trial)) {
                Traffic traffic = new Traffic(trial, stream, duck);
                traffic.warmUp();
                List<Traffic.Delivery> deliveries = traffic.flow(files);
                traffic.drain(title);
                return deliveries.stream()
                        .map(delivery -> Measurement.seconds(delivery.visible() - delivery.arrived()))
                        .toList();
            }
        }
    }
}
