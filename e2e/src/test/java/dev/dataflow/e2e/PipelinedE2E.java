package dev.dataflow.e2e;

import static dev.dataflow.e2e.Cluster.apply;
import static dev.dataflow.e2e.Cluster.awaitSuccess;
import static dev.dataflow.e2e.Cluster.job;
import static dev.dataflow.e2e.Cluster.sh;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dataflow.model.status.JobStatus;
import dev.dataflow.model.status.StageStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Bounded jobs whose tasks run together. */
class PipelinedE2E extends ClusterTest {
    private static final String PIPELINED = "execution: Pipelined\n";
    private static final Pattern SEGMENT = Pattern.compile("(.*)/segments/0\\.0\\.(\\d+)/.*");

    @Test
    void aSlowConsumerWorksBeforeItsProducerEndsAndBoundsTheBytesOnTheVolume() throws IOException {
        // The source is cut into 30 segments, and the consumer pauses in each.
        apply(job("slow", """
                - generate: {rows: 64000000}
                - filter: id %% 1000 = 0
                - map: id, md5(id::VARCHAR) AS pad
                - {map: "id, if(id %% 2000000 = 0, sleep_ms(100)::VARCHAR, NULL) AS slept, pad", chain: false}
                - write: {path: %s/out, format: csv}
                parallelism: 1
                """.formatted(dir) + PIPELINED));
        List<Map<String, Long>> samples = new ArrayList<>();
        await().atMost(Cluster.PATIENCE).pollInterval(Duration.ofMillis(20)).until(() -> {
            samples.add(Cluster.sizes(Cluster.DATA.resolve(".dataflow")));
            return Files.exists(folder.resolve("out/_SUCCESS"));
        });

        long exchanged = awaitSuccess("slow").stages().get(0).bytesOut();
        assertThat(Cluster.csvRows(folder.resolve("out"))).hasSize(64_000);
        assertThat(samples.stream()
                        .mapToLong(PipelinedE2E::bytesOfSegments)
                        .max()
                        .orElseThrow())
                .isBetween(1L, exchanged / 3);
        assertThat(samples)
                .map(PipelinedE2E::highestSegments)
                .as("both stages are under way, and far from the end")
                .anyMatch(highest -> highest.size() == 2 && Collections.max(highest) < 20);
    }

    /** For each stage that has committed a segment, the highest number. */
    private static Collection<Integer> highestSegments(Map<String, Long> files) {
        return files.keySet().stream()
                .map(SEGMENT::matcher)
                .filter(Matcher::matches)
                .collect(toMap(path -> path.group(1), path -> Integer.parseInt(path.group(2)), Math::max))
                .values();
    }

    private static long bytesOfSegments(Map<String, Long> files) {
        return files.entrySet().stream()
                .filter(file -> file.getKey().contains("/segments/"))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    @Test
    void aDiamondDoesNotDeadlock() {
        // Each source task has more segments than it may be ahead. A union's sides are both pipelined, and a join's are
        // not.
        apply(job("diamond", """
                - generate: {rows: 24000000}
                - {name: ids, filter: id % 100 = 0}
                - {name: doubled, map: id * 2 AS id, parallelism: 1}
                - {name: both, union: [ids, doubled]}
                - keyBy: id
                - {name: counted, aggregate: count(*) AS copies, parallelism: 1}
                - {from: ids, join: {with: counted, using: id, strategy: shuffle}, parallelism: 1}
                - aggregate: count(*), sum(copies)
                - take: 1
                parallelism: 2
                """ + PIPELINED));

        assertThat(awaitSuccess("diamond").results().get(0).rows()).containsExactly(List.of("240000", "360000"));
    }

    @Test
    void onlyTheRegionOfALostPodStartsAgain() throws IOException {
        apply(job(
                "forward",
                "- generate: {rows: 1000}\n- {write: {path: " + dir
                        + "/out, format: csv}, chain: false}\nparallelism: 2\n" + PIPELINED + Admission.gate("2")));
        // The producers run ahead by all their segments, and their regions stay unfinished while the consumers are
        // held.
        Cluster.awaitStatus(
                "forward",
                status -> status.stages() != null
                        && status.stages().get(1).running() == 2
                        && status.stages().get(0).succeeded() == 2);
        Pod consumer = Cluster.runnerPods().stream()
                .filter(pod -> task(pod).equals("2/1"))
                .findFirst()
                .orElseThrow();
        sh("kubectl patch pod " + consumer.getMetadata().getName()
                + " --subresource=status --patch {\"status\":{\"phase\":\"Failed\"}}");

        Cluster.eventually(() -> {
            Admission.openGates();
            assertThat(folder.resolve("out/_SUCCESS")).exists();
        });

        assertThat(awaitSuccess("forward").stages())
                .map(stage -> stage.rowsOut() + " " + stage.failedAttempts())
                .containsExactly("1000 0", "1000 1");
        assertThat(tasks()).containsExactlyInAnyOrder("plan/0", "1/0", "2/0", "1/1", "2/1", "1/1", "2/1", "finish/0");
        assertThat(Cluster.csvRows(folder.resolve("out"))).hasSize(1000).doesNotHaveDuplicates();
    }

    /** Both parts mostly wait, so each does while the other does. */
    @Test
    void aRegionThatCannotFitSaysSoAndAFrozenCoordinatorThatWakesDoesNoHarm() throws Throwable {
        Cluster.assumeNative();
        try (Clicks clicks = new Clicks(folder, 200)) {
            clicks.apply("", "");
            clicks.awaitOutput(0);

            clicks.throughFrozenCoordinator(this::aRegionThatCannotFitSaysSo);

            clicks.assertBatchAnswer();
        }
    }

    private void aRegionThatCannotFitSaysSo() throws IOException {
        String namespace = newNamespace();
        // With so many segments, the producers cannot finish alone and so make room.
        String tally = Tally.steps("out", 0).replace("20000}", "24000000}\n- filter: id < 20000") + PIPELINED
                + "parallelism: 2\n";
        sh("kubectl create quota three --hard=count/pods=3 --namespace " + namespace);
        apply(job(namespace, "tally", tally + "maxRunningPods: 3"));
        JobStatus refused =
                Cluster.awaitStatus(namespace, "tally", status -> status.phase().isFinal());
        assertThat(refused.reason() + " " + refused.message())
                .startsWith("RegionDoesNotFit ")
                .contains("4 tasks at once", "maxRunningPods is 3");

        apply(job(namespace, "tally", tally));
        assertThat(Cluster.awaitReason(namespace, "tally", "RegionDoesNotFit").message())
                .contains("released", "quota");
        sh("kubectl delete quota three --namespace " + namespace);

        assertThat(Cluster.awaitStatus(
                                namespace, "tally", status -> status.phase().isFinal())
                        .stages())
                .extracting(StageStatus::failedAttempts)
                .containsOnly(0);
        assertUndisturbedOutput();
    }
}
