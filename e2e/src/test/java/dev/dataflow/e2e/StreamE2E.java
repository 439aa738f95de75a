package dev.dataflow.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.status.CheckpointStatus;
import dev.dataflow.model.status.JobStatus;
import dev.dataflow.model.status.Phase;
import dev.dataflow.model.status.StageStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * A windowed count over files that keep arriving equals the batch answer, whatever happens to it. {@link FaultsE2E} has
 * the stream whose operator or node is lost.
 */
class StreamE2E extends ClusterTest {
    private static final String TWO = "parallelism: 2\n";
    private static final String THREE = "parallelism: 3\n";

    /** The source's stage, the consumer's and the coordinator's. */
    private static final List<String> STAGES = List.of("1", "2", "finish");

    private Clicks clicks;
    private CheckpointStatus last;

    @BeforeEach
    void startArrivals() throws IOException {
        Cluster.assumeNative();
        clicks = new Clicks(folder, 200);
    }

    @AfterEach
    void stopArrivals() {
        Optional.ofNullable(clicks).ifPresent(Clicks::close);
    }

    @Test
    void throughKillsASuspensionARescaleAndANewJob() throws IOException, InterruptedException {
        clicks.apply(TWO, "");
        last = clicks.awaitOutput(0);

        IntStream.range(0, STAGES.size()).forEach(way -> kill(STAGES.get(way), way));
        suspendRescaleAndReplace();

        clicks.assertBatchAnswer();
    }

    @Test
    @EnabledIfSystemProperty(named = "kills", matches = "\\d+")
    @Alone
    void throughManyKillsAndEveryOtherFault() throws Throwable {
        String node = Cluster.otherNode();
        clicks.apply(TWO, Cluster.drawnTo(node));
        last = clicks.awaitOutput(0);
        Cluster.withoutNode(node, () -> awaitRestart("unplugged node", Instant.now()));
        clicks.apply(TWO, "");
        last = clicks.awaitOutput(0);

        for (int kill = 0; kill < Integer.getInteger("kills"); kill++) {
            if (kill % 4 < STAGES.size()) {
                kill(STAGES.get(kill % 4), kill / 4);
            } else {
                Pod operator = Cluster.operatorPods().get(0);
                Cluster.signal("KILL", operator);
                // Or the kubelet would wait twice as long each time.
                Cluster.sh("kubectl delete pod " + operator.getMetadata().getName());
                long killedAt = last.id();
                clicks.awaitStatus(status -> status.checkpoint().id() > killedAt + 5);
                assertThat(clicks.awaitOutput(0).restarts()).isEqualTo(last.restarts());
            }
        }
        last = clicks.throughFrozenCoordinator(() -> {});
        suspendRescaleAndReplace();

        clicks.assertBatchAnswer();
    }

    /** By the kernel, by a deletion, or by one that leaves no trace of the pod. */
    private void kill(String stage, int way) {
        Pod pod = clicks.pod(stage);
        Instant start = Instant.now();
        switch (way % 3) {
            case 0 -> Cluster.signal("KILL", pod);
            case 1 -> Cluster.CLIENT.resource(pod).delete();
            default -> Cluster.CLIENT.resource(pod).withGracePeriod(0).delete();
        }
        awaitRestart("stage " + stage + ", way " + way % 3, start);
    }

    private void awaitRestart(String fault, Instant start) {
        last = clicks.awaitOutput(last.restarts() + 1);
        System.out.println(fault + ": the status showed new output after "
                + Duration.between(start, Instant.now()).toMillis() + " ms");
    }

    private void suspendRescaleAndReplace() throws IOException {
        clicks.apply(TWO + "suspend: true", "");
        CheckpointStatus suspended =
                clicks.awaitStatus(status -> status.phase() == Phase.SUSPENDED).checkpoint();
        Cluster.eventually(() -> assertThat(Cluster.runnerPods()).isEmpty());
        assertThat(suspended.id()).isGreaterThan(last.id());
        assertThat(suspended.restarts()).isEqualTo(last.restarts());
        assertThat(Cluster.csvRows(folder.resolve("counts"))).hasSize((int) suspended.rowsOut());
        clicks.apply(TWO, "");
        clicks.awaitOutput(0);

        clicks.apply(THREE, "");
        JobStatus rescaled = clicks.awaitStatus(status -> status.run() == 2 && status.stages() != null);
        assertThat(rescaled.stages()).extracting(StageStatus::tasks).containsExactly(3, 3);
        clicks.awaitOutput(0);

        clicks.deleteJob();
        clicks.apply("", "");
    }
}
