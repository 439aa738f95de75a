package dev.dataflow.bench;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The time from the kill of a pod until a stream's output resumes. */
record Recovery(Workload workload, int kills) {
    /** The files of this long after a kill must come through, and by then the killed container is surely gone. */
    private static final Duration AFTERMATH = Duration.ofSeconds(8);

    /** Returns a Markdown table with a row for each kind of pod. */
    String measure(ClusterEngine cluster) throws IOException, InterruptedException {
        Table table = new Table("killed pod", List.of("kills", "output resumes, median, s", "longest, s"));
        try (Workspace workspace = Workspace.in(cluster.data());
                Duck duck = new Duck(workspace.folder())) {
            Trial trial = Traffic.prepare(workload, workspace);
            try (ClusterStream stream = cluster.start(trial)) {
                Traffic traffic = new Traffic(trial, stream, duck);
                for (ClusterStream.Pod pod : ClusterStream.Pod.values()) {
                    String name = pod.name().toLowerCase(Locale.ROOT);
                    List<Double> seconds = new ArrayList<>();
                    for (int kill = 1; kill <= kills; kill++) {
                        traffic.warmUp();
                        long killed = stream.kill(pod);
                        double taken = Measurement.seconds(resumption(killed, traffic.flow(AFTERMATH)) - killed);
                        System.err.printf(
                                Locale.ROOT, "recovery of a %s, %d of %d: %.2f s%n", name, kill, kills, taken);
                        seconds.add(taken);
                    }
                    table.add(
                            name,
                            List.of(
                                    Integer.toString(kills),
                                    Table.decimal(Quantiles.median().compute(seconds)),
                                    Table.decimal(Collections.max(seconds))));
                }
                traffic.drain("recovery");
            }
        }
        return table.markdown();
    }

    /**
     * The end of the longest silence after a kill. The first output would not do: a container outlives its pod by a
     * moment, in which it may still complete a checkpoint.
     */
    static long resumption(long killed, List<Traffic.Delivery> deliveries) {
        long previous = killed;
        long longest = -1;
        long end = killed;
        for (long visible : deliveries.stream()
                .mapToLong(Traffic.Delivery::visible)
                .sorted()
                .toArray()) {
            if (visible - previous > longest) {
                longest = visible - previous;
                end = visible;
            }
            previous = visible;
        }
        return end;
    }
}
