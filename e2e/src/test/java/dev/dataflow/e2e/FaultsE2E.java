package dev.dataflow.e2e;

import static dev.dataflow.e2e.Cluster.apply;
import static dev.dataflow.e2e.Cluster.awaitReason;
import static dev.dataflow.e2e.Cluster.awaitStatus;
import static dev.dataflow.e2e.Cluster.awaitSuccess;
import static dev.dataflow.e2e.Cluster.job;
import static dev.dataflow.e2e.Cluster.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dataflow.model.status.JobStatus;
import dev.dataflow.model.status.Phase;
import dev.dataflow.model.status.StageStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pods, nodes, files and the operator are taken from under a job, whose output is then that of an undisturbed run. */
class FaultsE2E extends ClusterTest {
    private static final String FOUR = "parallelism: 4\n";

    /** Many files, so that publishing takes long enough to be hit. */
    private String appending() {
        return job(
                "tally",
                "- generate: {rows: 3000}\n- extend: id AS k\n- write: {path: " + dir
                        + "/out, format: csv, mode: append, partitionBy: k}\nparallelism: 1");
    }

    private static int failedAttempts(JobStatus status) {
        return status.stages().stream().mapToInt(StageStatus::failedAttempts).sum();
    }

    @Test
    void podsAreDeletedWhilePendingAndWhileRunning() throws IOException {
        apply(tally("tally", 4000, FOUR + Admission.gate("1")));
        awaitReason("tally", "SchedulingGated");
        Cluster.eventually(() -> assertThat(tasks()).contains("1/3"));
        sh("kubectl delete pods -l dataflow.dev/stage=1");
        apply(tally("tally", 4000, FOUR));
        Cluster.CLIENT.resource(Cluster.awaitRunning("1")).delete();

        assertThat(awaitSuccess("tally").run()).isEqualTo(1);
        assertUndisturbedOutput();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAppendIsMadeOnceThoughItsFinishPodIsKilledOrDeletedWhilePublishing(boolean killed) throws IOException {
        Cluster.assumeNative();
        apply(appending());
        Pod finish = Cluster.awaitRunning("finish");
        await().atMost(Cluster.PATIENCE)
                .pollInterval(Duration.ofMillis(2))
                .until(() -> Files.exists(folder.resolve("out/k=0"))
                        && !Cluster.under(folder.resolve("out/k=0")).isEmpty());
        if (killed) {
            Cluster.signal("KILL", finish);
        } else {
            Cluster.CLIENT.resource(finish).withGracePeriod(0).delete();
        }

        awaitSuccess("tally");
        assertThat(Cluster.csvRows(folder.resolve("out")))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 3000).mapToObj(Integer::toString).toList());
    }

    @Test
    @Alone
    void theOperatorIsKilledAndNoFinishedTaskRunsAgainNorDoesAStreamRestart() throws IOException, InterruptedException {
        Cluster.assumeNative();
        try (Clicks clicks = new Clicks(folder, 200)) {
            clicks.apply("", "");
            apply(tally("tally", 2000, FOUR + "maxRunningPods: 2"));
            clicks.awaitOutput(0);
            awaitStatus(
                    "tally",
                    status -> status.stages() != null && status.stages().get(0).succeeded() > 0);

            Cluster.signal("KILL", Cluster.operatorPods().get(0));

            assertThat(awaitSuccess("tally").run()).isEqualTo(1);
            assertUndisturbedOutput();
            assertThat(tasks("tally")).containsOnlyOnce("plan/0", "1/0", "1/1", "1/2", "1/3");
            clicks.assertBatchAnswer();
            assertThat(tasks("clicks")).containsExactlyInAnyOrder("plan/0", "1/0", "finish/0");
        }
    }

    @Test
    @Alone
    void aNodeIsUnpluggedUnderAJobAndAStreamAndWhatItsPodsKeptIsSweptOnceItIsBack() throws Throwable {
        Cluster.assumeNative();
        String node = Cluster.otherNode();
        try (Clicks clicks = new Clicks(folder, 200)) {
            clicks.apply("", Cluster.drawnTo(node));
            clicks.awaitOutput(0);
            apply(tally("tally", 4000, "parallelism: 2\nrunner: {" + Cluster.drawnTo(node) + "}"));
            Cluster.awaitRunning(
                    "1",
                    pod -> Cluster.isOf("tally", pod) && Cluster.nodeNumber(pod).equals(node));

            Cluster.withoutNode(node, () -> {
                assertThat(failedAttempts(awaitSuccess("tally"))).isPositive();
                assertUndisturbedOutput();
                clicks.awaitOutput(1);
                clicks.assertBatchAnswer();
                sh("kubectl delete dataflowjobs tally clicks --timeout=3m");
                assertThat(Cluster.under(Cluster.DATA.resolve(".dataflow")))
                        .anyMatch(path -> path.endsWith("outcome-1"));
            });
        }
        Cluster.eventually(() -> assertThat(Cluster.runnerPods()).isEmpty());
        apply(job("later", "- generate: {rows: 1}\n- take: 1"));
        awaitSuccess("later");
    }

    @Test
    void aTaskThatTheKernelKillsGetsMoreMemoryUpToTheCap() throws IOException {
        String greedy = "- generate: {rows: 1}\n- filter: strlen(repeat('x', 400000000 + id)) > 0\n";
        String small = "runner: {resources: {limits: {memory: 300Mi}}}\n";
        apply(job("tally", greedy + "- take: 1\n" + Tally.steps(dir + "/out", 0) + small));
        apply(job("capped", greedy + "- take: 1\n" + small + "retry: {maxAttempts: 2, maxMemory: 320Mi}"));

        awaitSuccess("tally");
        assertUndisturbedOutput();
        assertThat(Cluster.awaitEnd("capped").reason()).isEqualTo("OutOfMemory");
        assertThat(memoryLimits()).contains("300Mi", "600Mi", "320Mi");
        assertThat(sh("kubectl get pods -l dataflow.dev/job=tally")).contains("OOMKilled");
    }

    @Test
    void aShuffleFileIsDeletedAndAnotherTruncated() throws IOException {
        apply(tally("tally", 0, FOUR + Admission.gate("2")));
        awaitStatus(
                "tally",
                status -> status.stages() != null && status.stages().get(0).phase() == Phase.SUCCEEDED);
        Path scratch = Cluster.DATA.resolve(".dataflow");
        List<String> files = Cluster.under(scratch).stream()
                .filter(name -> name.endsWith(".parquet"))
                .toList();
        Files.delete(scratch.resolve(files.get(0)));
        try (FileChannel last =
                FileChannel.open(scratch.resolve(files.get(files.size() - 1)), StandardOpenOption.WRITE)) {
            last.truncate(last.size() / 2);
        }
        apply(tally("tally", 0, FOUR));

        awaitSuccess("tally");
        assertUndisturbedOutput();
        assertThat(tasks())
                .containsOnlyOnce("1/1", "1/2")
                .filteredOn(task -> task.startsWith("1/"))
                .hasSize(6);
    }

    @Test
    void aFrozenTaskIsOvertakenByASpeculativeAttempt() throws IOException {
        Cluster.assumeNative();
        apply(tally("tally", 3000, FOUR + "speculation: true"));
        Pod frozen = Cluster.awaitRunning("1");
        Cluster.signal("STOP", frozen);

        assertThat(failedAttempts(awaitSuccess("tally"))).isZero();
        Cluster.signal("CONT", frozen);
        Cluster.eventually(() -> assertThat(Cluster.runnerPods()).isEmpty());
        assertUndisturbedOutput();
    }

    @Test
    void aFullVolumeFailsTheJobKeepsTheOldOutputAndIsFreedAgain() throws IOException {
        Cluster.assumeNative();
        volumes.add(Cluster.SMALL);
        Cluster.claim(dir, "dataflow-data", Cluster.SMALL);
        apply(job(dir, "tally", Tally.steps("out, mode: overwrite", 0)));
        awaitStatus(dir, "tally", status -> status.phase() == Phase.SUCCEEDED);
        apply(
                job(
                        dir,
                        "tally",
                        "- generate: {rows: 2000000}\n- map: md5(id::VARCHAR)\n- write: {path: out, format: csv, mode: overwrite}\nparallelism: 2"));

        JobStatus status = awaitStatus(dir, "tally", seen -> seen.phase().isFinal());
        assertThat(status.reason() + " " + status.message())
                .startsWith("VolumeUnusable ")
                .contains("the volume is full");
        assertThat(Cluster.csvRows(Cluster.SMALL.resolve("out")))
                .containsExactlyInAnyOrderElementsOf(Tally.UNDISTURBED);
        Cluster.eventually(() -> assertThat(Cluster.under(Cluster.SMALL)).noneMatch(path -> path.contains("/run-")));
    }

    @Test
    void ofTwoJobsThatRaceForOneSinkOneWins() throws IOException {
        List<String> names = List.of("one", "other");
        names.forEach(name -> apply(tally(name, 0, "parallelism: 2\n" + Admission.gate("finish"))));
        names.forEach(name -> awaitStatus(
                name,
                status -> status.stages() != null
                        && status.stages().get(1).phase() == Phase.SUCCEEDED
                        && "SchedulingGated".equals(status.reason())));
        Admission.openGates();

        assertThat(names).map(name -> Cluster.awaitEnd(name).reason()).containsExactlyInAnyOrder(null, "OutputRefused");
        assertUndisturbedOutput();
    }

    @Test
    void aJobWithTheLongestNameIsDeletedAndMadeAgainWhileItRuns() throws IOException {
        String name = "n.".repeat(126) + "n";
        apply(tally(name, 600_000, FOUR));
        Cluster.awaitRunning("1");
        sh("kubectl delete dataflowjob " + name + " --timeout=3m");
        apply(tally(name, 0, "parallelism: 2"));

        assertThat(awaitSuccess(name).run()).isEqualTo(1);
        assertUndisturbedOutput();
    }

    @Test
    void aNamespaceIsDeletedUnderARunningJob() throws IOException {
        apply(job(newNamespace(), "tally", Tally.steps("out", 600_000) + FOUR));
        Cluster.awaitRunning("1");
        sh("kubectl delete namespace " + dir + " --timeout=3m");

        assertThat(folder.resolve("out")).doesNotExist();
        // No pod can start in a namespace that is going, and its claim has gone with it.
        sh("rm -r " + folder.resolve(".dataflow"));
    }
}
