package dev.dataflow.e2e;

import static dev.dataflow.e2e.Cluster.apply;
import static dev.dataflow.e2e.Cluster.awaitStatus;
import static dev.dataflow.e2e.Cluster.awaitSuccess;
import static dev.dataflow.e2e.Cluster.job;
import static dev.dataflow.e2e.Cluster.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.status.JobStatus;
import dev.dataflow.model.status.Phase;
import dev.dataflow.resources.Labels;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs that are edited, disturbed or deleted. */
class RunsE2E extends ClusterTest {
    /** If held, its pods fit no node. */
    private String counting(int rows, boolean held) {
        return job("count", """
                - generate: {rows: %d}
                - keyBy: id %% 2 AS parity
                - aggregate: count(*) AS total
                - write: {path: %s/out, format: csv, mode: overwrite}
                parallelism: 2
                runner: {nodeSelector: {%s}}
                """.formatted(rows, dir, held ? "no-such: label" : ""));
    }

    private String endless() {
        return job("count", """
                - generate: {rows: 1000000000000}
                - aggregate: max(md5(id::VARCHAR))
                - write: {path: %s/out, format: csv, mode: overwrite}
                parallelism: 1
                """.formatted(dir));
    }

    private List<String> output() throws IOException {
        return Cluster.csvRows(folder.resolve("out"));
    }

    @Test
    void anEditOrTheAnnotationStartsANewRunAndOtherEditsDoNot() throws IOException {
        apply(counting(10, true));
        JobStatus waiting = awaitStatus("count", status -> status.reason() != null);
        assertThat(waiting.phase() + " " + waiting.reason()).isEqualTo("Pending Unschedulable");

        apply(counting(10, false));
        assertThat(awaitSuccess("count").run()).isEqualTo(1);
        assertThat(output()).containsExactlyInAnyOrder("0,5", "1,5");

        apply(endless());
        Cluster.awaitRunning("1");
        apply(counting(20, false));
        assertThat(awaitSuccess("count").run()).isEqualTo(3);
        assertThat(output()).containsExactlyInAnyOrder("0,10", "1,10");

        // Even without its ledger, the job goes on to the next run, and does not report the last one's outcome again.
        sh("kubectl delete configmaps -l dataflow.dev/job=count");
        sh("kubectl annotate dataflowjob/count dataflow.dev/rerun=again");
        awaitStatus("count", status -> status.run() == 4 && status.phase() == Phase.SUCCEEDED);
        assertThat(Cluster.under(Cluster.DATA.resolve(".dataflow"))).noneMatch(path -> path.contains("/run-"));
    }

    @Test
    void anEditOfAJobThatHasAppendedWaitsForTheAnnotation() throws IOException {
        String steps = "- generate: {rows: %d}\n- write: {path: " + dir + "/out, format: csv, mode: append}";
        apply(job("count", steps.formatted(1)));
        awaitSuccess("count");
        // Nor does the loss of its ledger make it forget.
        String ledger =
                sh("kubectl get configmaps -l dataflow.dev/job=count -o name").strip();
        sh("kubectl patch " + ledger + " --patch {\"data\":{\"ledger.json\":\"spoilt\"}}");
        apply(job("count", steps.formatted(2)));

        assertThat(awaitSuccess("count").reason()).isEqualTo("RerunRequired");
        sh("kubectl annotate dataflowjob/count dataflow.dev/rerun=again");
        awaitStatus("count", status -> status.run() == 2 && status.phase() == Phase.SUCCEEDED);
        assertThat(output()).containsExactlyInAnyOrder("0", "0", "1");
    }

    @Test
    void aJobThatIsDeletedWhileItRunsWritesNothing() {
        apply(endless());
        Cluster.awaitRunning("1");
        sh("kubectl delete dataflowjob/count --timeout=3m");

        assertThat(Cluster.runnerPods()).isEmpty();
        assertThat(Cluster.under(folder)).isEmpty();
    }

    @Test
    void aJobWhoseClaimIsMissingSaysSoAndCanBeDeleted() {
        apply(job("count", "- generate: {rows: 1}\n- take: 1\nvolume: {claimName: absent}"));

        assertThat(awaitStatus("count", status -> status.reason() != null).message())
                .contains("no PersistentVolumeClaim absent");
        assertThat(Cluster.tryApply(job("count", "- generate: {rows: 1}\n- take: 1"))
                        .text())
                .contains("volume cannot change");
    }

    @Test
    void theRunnersSettingsReachItsPodAndItsVolumesCanBeRead() {
        apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: lookup}, data: {codes.csv: \"code\\nNO\\n\"}}");
        apply(job("count", """
                - {read: {path: /lookup/codes.csv}, resources: {limits: {memory: 1Gi, cpu: 1}}}
                - take: 1
                runner:
                  labels: {team: data, dataflow.dev/job: forged}
                  env: [{name: CODES, valueFrom: {configMapKeyRef: {name: lookup, key: codes.csv}}}]
                  volumes: [{name: lookup, configMap: {name: lookup}}]
                  volumeMounts: [{name: lookup, mountPath: /lookup}]
                  runAsUser: 65532
                """));

        assertThat(awaitSuccess("count").results().get(0).rows()).containsExactly(List.of("NO"));
        assertThat(pods.values()).allSatisfy(pod -> {
            assertThat(pod.getMetadata().getLabels())
                    .containsEntry("team", "data")
                    .containsEntry(Labels.JOB, "count");
            assertThat(pod.getSpec().getContainers().get(0).getEnv().get(0).getName())
                    .isEqualTo("CODES");
        });
        assertThat(memoryLimits()).containsExactlyInAnyOrder("2Gi", "1Gi", "2Gi", "2Gi");
        sh("kubectl delete configmap lookup");
    }
}
