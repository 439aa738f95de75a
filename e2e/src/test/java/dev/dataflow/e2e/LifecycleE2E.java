package dev.dataflow.e2e;

import static dev.dataflow.e2e.Cluster.apply;
import static dev.dataflow.e2e.Cluster.awaitReason;
import static dev.dataflow.e2e.Cluster.awaitStatus;
import static dev.dataflow.e2e.Cluster.awaitSuccess;
import static dev.dataflow.e2e.Cluster.job;
import static dev.dataflow.e2e.Cluster.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.status.JobStatus;
import dev.dataflow.model.status.Phase;
import dev.dataflow.model.status.StageStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Suspension, time limits, reuse, and what a job that cannot start says. */
class LifecycleE2E extends ClusterTest {
    private static final String TINY = "- generate: {rows: 1}\n- take: 1\n";

    @Test
    void aSuspendedJobHasNoPodsAndKeepsItsFinishedTasks() throws IOException {
        String fields = "parallelism: 4\nmaxRunningPods: 2\n";
        apply(tally("tally", 2000, fields));
        awaitStatus(
                "tally",
                status -> status.stages() != null && status.stages().get(0).succeeded() >= 2);
        apply(tally("tally", 2000, fields + "suspend: true"));
        sh("kubectl wait --for=condition=Suspended dataflowjob/tally --timeout=3m");
        Cluster.eventually(() -> assertThat(Cluster.runnerPods()).isEmpty());
        apply(tally("tally", 2000, fields));

        assertThat(awaitSuccess("tally").stages())
                .extracting(StageStatus::failedAttempts)
                .containsOnly(0);
        assertUndisturbedOutput();
        assertThat(tasks()).containsOnlyOnce("plan/0", "1/0", "1/1");
    }

    @Test
    void aDeadlineFailsTheJobAndATimeToLiveDeletesIt() {
        apply(tally("late", 600_000, "parallelism: 1\nactiveDeadlineSeconds: 5"));
        apply(tally("brief", 0, "ttlSecondsAfterFinished: 1").replace("/out", "/kept"));

        assertThat(Cluster.awaitEnd("late").reason()).isEqualTo("DeadlineExceeded");
        Cluster.eventually(() -> {
            assertThat(sh("kubectl get dataflowjobs -o name")).doesNotContain("brief");
            assertThat(Cluster.runnerPods()).isEmpty();
        });
        assertThat(Cluster.under(folder)).contains("kept/_SUCCESS").doesNotContain("out");
    }

    @Test
    void mendingTheLastStepRerunsOnlyItsStageUnlessTheInputHasChanged() throws IOException {
        Path input = Files.writeString(folder.resolve("in.csv"), "k,v\na,1\nb,2\na,x\n");
        UnaryOperator<String> with = cast -> job("mend", """
                - read: {path: %1$s/in.csv}
                - keyBy: k
                - aggregate: max(v) AS v
                - {map: "k, %2$s AS v", chain: false}
                - write: {path: %1$s/out, format: csv}
                parallelism: 1
                chaining: false
                """.formatted(dir, cast));
        apply(with.apply("v::INT"));
        assertThat(Cluster.awaitEnd("mend").reason()).isEqualTo("BadData");

        Files.writeString(input, "k,v\na,1\nb,33\na,x\n");
        apply(with.apply("v::BIGINT"));
        assertThat(Cluster.awaitEnd("mend").stages())
                .extracting(StageStatus::phase)
                .doesNotContain(Phase.REUSED);
        apply(with.apply("misspelt"));
        assertThat(Cluster.awaitEnd("mend").reason()).isEqualTo("InvalidSql");
        apply(with.apply("try_cast(v AS INT)"));

        assertThat(awaitSuccess("mend").stages())
                .extracting(StageStatus::phase)
                .containsExactly(Phase.REUSED, Phase.REUSED, Phase.SUCCEEDED, Phase.SUCCEEDED);
        assertThat(Cluster.csvRows(folder.resolve("out"))).containsExactlyInAnyOrder("a,", "b,33");
        assertThat(Cluster.under(Cluster.DATA.resolve(".dataflow"))).noneMatch(path -> path.contains("/run-"));
    }

    @Test
    void anotherJobReadsACachedStepUnlessItsEnvironmentDiffers() {
        String steps = "- generate: {rows: 1}\n- {map: uuid(), cache: 1h}\n- take: 1\n";
        Function<String, List<List<String>>> rows =
                name -> awaitSuccess(name).results().get(0).rows();
        apply(job("first", steps));
        awaitSuccess("first");
        apply(job("second", steps + "parallelism: 2"));
        apply(job("third", steps + "runner: {env: [{name: A, value: b}]}"));

        assertThat(rows.apply("first")).isEqualTo(rows.apply("second")).isNotEqualTo(rows.apply("third"));
        sh("rm -r " + Cluster.DATA.resolve(".dataflow/cache"));
    }

    @Test
    void whatKeepsAPodFromStartingIsSaidAndEndsInTheStartTimeout() {
        String volume = "runner: {volumeMounts: [{name: v, mountPath: /v}], volumes: [{name: v, %s}]}";
        Map<String, String> causes = new TreeMap<>(Map.of(
                "runner: {image: localhost/absent, imagePullPolicy: Never}",
                "\"localhost/absent\" is not present",
                "runner: {image: 'localhost:1/absent:1'}",
                "localhost:1/absent:1",
                "runner: {envFrom: [{secretRef: {name: absent}}]}",
                "secret \"absent\" not found",
                volume.formatted("secret: {secretName: absent}"),
                "secret \"absent\" not found",
                volume.formatted("persistentVolumeClaim: {claimName: absent}"),
                "persistentvolumeclaim \"absent\" not found",
                "volume: {claimName: absent}",
                "no PersistentVolumeClaim absent",
                "runner: {serviceAccountName: absent}",
                "serviceaccount \"absent\" not found"));
        List<String> specs = List.copyOf(causes.keySet());
        specs.forEach(spec -> apply(job("stuck-" + specs.indexOf(spec), TINY + spec)));
        apply(job("queued", TINY + "startTimeoutSeconds: 1\nrunner: {resources: {requests: {cpu: 900}}}"));
        apply(job("sound", TINY));

        awaitSuccess("sound");
        for (String spec : specs) {
            String name = "stuck-" + specs.indexOf(spec);
            assertThat(awaitStatus(name, status -> status.message() != null).message())
                    .contains(causes.get(spec));
            apply(job(name, TINY + spec + "\nstartTimeoutSeconds: 1"));
            JobStatus failed = Cluster.awaitEnd(name);
            assertThat(failed.reason() + " " + failed.message())
                    .startsWith("StartTimeout ")
                    .contains(causes.get(spec));
            // The limit would hold for the cleanup at its deletion too.
            apply(job(name, TINY + spec));
        }
        assertThat(awaitReason("queued", "Unschedulable").message()).contains("Insufficient cpu");
        sh("kubectl patch dataflowjob queued --type=merge --patch {\"spec\":{\"startTimeoutSeconds\":null}}");
    }

    @Test
    void aReadOnlyVolumeIsNamed() {
        Cluster.claim(Cluster.NAMESPACE, dir, folder);
        apply(job("refused", """
                - generate: {rows: 1}
                - write: {path: /v/out}
                runner:
                  volumes: [{name: v, persistentVolumeClaim: {claimName: %s}}]
                  volumeMounts: [{name: v, mountPath: /v, readOnly: true}]
                """.formatted(dir)));

        assertThat(Cluster.awaitEnd("refused").message()).contains("/v/out", "read-only");
    }

    @Test
    @Alone
    void anEditThatRemovesAMountLeavesNothingStagedOnIt() throws IOException {
        Cluster.assumeNative();
        volumes.add(Cluster.SMALL);
        Cluster.claim(Cluster.NAMESPACE, dir, Cluster.SMALL);
        apply(job("tally", Tally.steps("/v/" + dir, 600_000) + """
                parallelism: 1
                runner:
                  volumes: [{name: v, persistentVolumeClaim: {claimName: %s}}]
                  volumeMounts: [{name: v, mountPath: /v}]
                """.formatted(dir)));
        Cluster.awaitRunning("1");
        assertThat(Cluster.under(Cluster.SMALL)).anyMatch(path -> path.contains("/sink-"));
        apply(tally("tally", 0, ""));

        awaitSuccess("tally");
        assertUndisturbedOutput();
        assertThat(Cluster.under(Cluster.SMALL.resolve(".dataflow"))).isEmpty();
    }
}
