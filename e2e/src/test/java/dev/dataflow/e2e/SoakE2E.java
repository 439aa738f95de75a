package dev.dataflow.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Nothing about a stream grows with its age. It runs only with -Dsoak=MINUTES, of which it needs at least 9. */
@EnabledIfSystemProperty(named = "soak", matches = "\\d+")
@Alone
class SoakE2E extends ClusterTest {
    private static final int SAMPLES_PER_MINUTE = 12;
    private static final String FILES = "files";
    private static final String CHECKPOINT = "checkpoint ms";

    @Test
    void memoryFilesAndCheckpointTimeStayFlat() throws IOException, InterruptedException {
        Cluster.assumeNative();
        try (Clicks clicks = new Clicks(folder, 2000)) {
            clicks.apply("parallelism: 2", "");
            clicks.awaitOutput(0);
            Map<String, ProcessHandle> processes = new TreeMap<>(
                    Map.of("operator", Cluster.process(Cluster.operatorPods().get(0))));
            Cluster.runnerPods().forEach(pod -> processes.put(task(pod), Cluster.process(pod)));

            Map<String, List<Long>> samples = new LinkedHashMap<>();
            for (int minute = 1; minute <= Integer.getInteger("soak"); minute++) {
                for (int sample = 0; sample < SAMPLES_PER_MINUTE; sample++) {
                    Thread.sleep(60_000 / SAMPLES_PER_MINUTE);
                    measure(clicks, processes)
                            .forEach((what, value) -> samples.computeIfAbsent(what, absent -> new ArrayList<>())
                                    .add(value));
                }
                int from = (minute - 1) * SAMPLES_PER_MINUTE;
                System.out.println("minute " + minute + ": "
                        + samples.entrySet().stream()
                                .map(series -> series.getKey() + " "
                                        + median(series.getValue(), from, from + SAMPLES_PER_MINUTE))
                                .collect(joining(", ")));
            }

            // The first minutes are left out, in which a JVM compiles its code.
            samples.forEach((what, values) -> {
                long early = median(values, 3 * SAMPLES_PER_MINUTE, 6 * SAMPLES_PER_MINUTE);
                assertThat(median(values, values.size() - 2 * SAMPLES_PER_MINUTE, values.size()))
                        .as(what)
                        .isLessThanOrEqualTo(what.equals(CHECKPOINT) ? 2 * early : early * 120 / 100);
            });
            assertThat(clicks.awaitOutput(0).restarts()).isZero();
            clicks.assertBatchAnswer();
        }
    }

    private Map<String, Long> measure(Clicks clicks, Map<String, ProcessHandle> processes) throws IOException {
        Map<String, Long> values = new LinkedHashMap<>();
        for (Map.Entry<String, ProcessHandle> process : processes.entrySet()) {
            String resident = Files.readAllLines(
                            Path.of("/proc/" + process.getValue().pid() + "/status"))
                    .stream()
                    .filter(line -> line.startsWith("VmRSS"))
                    .findFirst()
                    .orElseThrow();
            values.put(process.getKey() + " MiB", Long.parseLong(resident.replaceAll("\\D", "")) / 1024);
        }
        values.put(
                FILES,
                Stream.of(Cluster.DATA.resolve(".dataflow"), folder.resolve("checkpoints"))
                        .mapToLong(scratch -> Cluster.sizes(scratch).size())
                        .sum());
        values.put(CHECKPOINT, clicks.awaitStatus(any -> true).checkpoint().durationMillis());
        return values;
    }

    private static long median(List<Long> values, int from, int to) {
        return values.subList(from, to).stream().sorted().toList().get((to - from) / 2);
    }
}
