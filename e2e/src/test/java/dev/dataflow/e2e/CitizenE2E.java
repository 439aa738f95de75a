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
import org.junit.jupiter.api.Test;

/** Quotas, queues, sidecars, Secrets, and the operator's own place in a cluster. */
class CitizenE2E extends ClusterTest {
    private static final String UPGRADE = "helm upgrade dataflow charts/dataflow-operator --wait --reuse-values ";

    @Test
    void twentyTasksGetThroughAQuotaOfTwoPodsWithoutARetry() throws IOException {
        String namespace = newNamespace();
        sh("kubectl create quota two --hard=count/pods=2,count/configmaps=0 --namespace " + namespace);
        apply(job(
                namespace,
                "tally",
                Tally.steps("out", 0) + "parallelism: 10\nstartTimeoutSeconds: 20\nretry: {maxAttempts: 1}"));
        assertThat(awaitReason(namespace, "tally", "ApiError").message()).contains("quota");
        sh("kubectl patch quota two --patch {\"spec\":{\"hard\":{\"count/configmaps\":null}}} --namespace "
                + namespace);
        assertThat(awaitReason(namespace, "tally", "QuotaExceeded").message()).contains("quota");

        JobStatus status = awaitStatus(namespace, "tally", seen -> seen.phase().isFinal());
        assertThat(status.progress().tasks()).as(status.message()).isEqualTo("20/20");
        assertThat(status.stages()).extracting(StageStatus::failedAttempts).containsOnly(0);
        assertUndisturbedOutput();
    }

    @Test
    void aGatedPodWaitsPastTheStartTimeout() throws IOException {
        apply(tally("tally", 0, "startTimeoutSeconds: 8\n" + Admission.gate("plan")));
        awaitStatus(
                "tally",
                status ->
                        status.phase().isFinal() || status.progress().duration().matches("[1-9]\\ds"));
        assertThat(awaitReason("tally", "SchedulingGated").phase()).isEqualTo(Phase.PENDING);
        apply(tally("tally", 0, Admission.gate("plan")));
        Admission.openGates();

        awaitSuccess("tally");
        assertUndisturbedOutput();
        assertThat(tasks()).containsExactly("plan/0");
    }

    @Test
    void podsWithAnInjectedSidecarAreEndedWhetherTheySucceedOrFail() throws IOException {
        Cluster.assumeNative();
        apply(tally("tally", 0, "parallelism: 2\n" + Admission.sidecar()));
        apply(job("wrong", "- generate: {rows: 1}\n- filter: misspelt\n- take: 1\n" + Admission.sidecar()));

        awaitSuccess("tally");
        assertUndisturbedOutput();
        assertThat(Cluster.awaitEnd("wrong").reason()).isEqualTo("InvalidSql");
        assertThat(pods.values()).allMatch(pod -> pod.getSpec().getContainers().size() == 2);
        Cluster.eventually(() -> assertThat(Cluster.runnerPods()).isEmpty());
    }

    @Test
    void aJobThatStrainsTheOperatorsParserStallsNoOther() {
        Cluster.run(
                        job("odd", "- generate: {rows: 1}\n- take: 1\nparams:\n  ? " + "k".repeat(60_000) + "\n  : v"),
                        "kubectl",
                        "create",
                        "-f",
                        "-")
                .ok();
        apply(tally("tally", 0, ""));

        sh("kubectl wait --for=jsonpath={.status.reason}=InvalidJob dataflowjob/odd --timeout=3m");
        awaitSuccess("tally");
    }

    @Test
    void noStepCanGetAtASecretOrLeaveItsVolume() throws IOException {
        apply("{apiVersion: v1, kind: Secret, metadata: {name: " + dir + "}, stringData: {KEY: hunter2}}");
        Files.createSymbolicLink(folder.resolve("environ.txt"), Path.of("/proc/self/environ"));
        Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("links")).resolve("key.txt"), Path.of("/secret/KEY"));
        String runner =
                "\n- take: 1\nrunner: {envFrom: [{secretRef: {name: NAME}}], volumes: [{name: s, secret: {secretName: NAME}}],"
                        + " volumeMounts: [{name: s, mountPath: /secret}]}";
        List<String> attempts = List.of(
                "- read: {path: /secret/KEY, format: text}",
                "- read: {path: ../secret/KEY, format: text}",
                "- read: {path: NAME/environ.txt}",
                "- read: {path: NAME/links}",
                "- sql: FROM read_text('/secret/KEY')",
                "- sql: SELECT getenv('KEY')");
        attempts.forEach(steps -> apply(job("spy-" + attempts.indexOf(steps), (steps + runner).replace("NAME", dir))));

        attempts.forEach(steps -> assertThat(
                        Cluster.awaitEnd("spy-" + attempts.indexOf(steps)).reason())
                .as(steps)
                .startsWith("Invalid"));
        assertThat(sh("kubectl get dataflowjobs,pods,configmaps,events -o yaml")
                        + sh("kubectl logs -l dataflow.dev/job")
                        + sh("kubectl logs deployment/dataflow-operator --namespace default"))
                .doesNotContain("hunter2");
        sh("kubectl delete secret " + dir);
    }

    @Test
    @Alone
    void twoReplicasForOneNamespaceHaveNoRightsElsewhereAndTheSecondTakesOver() throws IOException {
        String namespace = newNamespace();
        sh(UPGRADE + "--set operator.replicas=2,namespaces={" + namespace + "}");
        try {
            assertThat(sh("kubectl get clusterroles,clusterrolebindings -o name"))
                    .doesNotContain("dataflow");
            apply(job("ignored", "- generate: {rows: 1}\n- take: 1"));
            apply(job(namespace, "tally", Tally.steps("out", 3000) + "parallelism: 2\nmaxRunningPods: 1"));
            Cluster.awaitRunning("1");
            String leader = leader();
            sh("kubectl delete pod " + leader);

            assertThat(awaitStatus(namespace, "tally", status -> status.phase().isFinal())
                            .run())
                    .isEqualTo(1);
            assertUndisturbedOutput();
            assertThat(leader()).isNotEqualTo(leader);
            assertThat(tasks()).containsOnlyOnce("plan/0", "1/0", "1/1");
            assertThat(sh("kubectl get dataflowjob ignored -o jsonpath={.status.phase}"))
                    .isEmpty();
            assertThat(sh("kubectl logs -l app.kubernetes.io/name=dataflow-operator --tail=-1"))
                    .doesNotContain(" ERROR ", " WARN ");
        } finally {
            sh(UPGRADE + "--set operator.replicas=1 --set-json namespaces=[]");
        }
    }

    private static String leader() {
        return sh("kubectl get lease dataflow-operator -o jsonpath={.spec.holderIdentity}");
    }
}
