package dev.dataflow.e2e;

import static dev.dataflow.e2e.Cluster.apply;
import static dev.dataflow.e2e.Cluster.awaitStatus;
import static dev.dataflow.e2e.Cluster.job;
import static dev.dataflow.e2e.Cluster.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.status.Phase;
import dev.dataflow.resources.Labels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The chart, installed as a user would. */
@Alone
class ChartE2E extends ClusterTest {
    private static final String CHART = "charts/dataflow-operator";
    private static final String ACCOUNT = "--as=system:serviceaccount:default:dataflow-operator";

    @Test
    void withDefaultValuesItWorksOnReadWriteOnceStorageUnderPodSecurityRestricted() throws IOException {
        String values = sh("helm get values dataflow -o json");
        String namespace = dir.toLowerCase(Locale.ROOT);
        apply("""
                {apiVersion: v1, kind: Namespace, metadata: {name: NAME, labels: {pod-security.kubernetes.io/enforce: restricted}}}
                ---
                apiVersion: v1
                kind: PersistentVolume
                metadata: {name: NAME}
                spec: {storageClassName: NAME, capacity: {storage: 20Gi}, accessModes: [ReadWriteOnce], hostPath: {path: "FOLDER"}}
                ---
                apiVersion: storage.k8s.io/v1
                kind: StorageClass
                metadata: {name: NAME, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
                provisioner: kubernetes.io/no-provisioner
                volumeBindingMode: WaitForFirstConsumer
                """.replace("NAME", namespace).replace("FOLDER", folder.toString()));
        sh("helm uninstall dataflow --wait");
        try {
            // The CRD outlives its release, and belongs to that one until it is handed over.
            sh("helm install dataflow " + CHART + " --take-ownership --namespace " + namespace);
            apply(job(namespace, "once", "- generate: {rows: 8}\n- write: {path: out, format: csv}\nparallelism: 4"));

            assertThat(awaitStatus(namespace, "once", status -> status.phase().isFinal())
                            .phase())
                    .isEqualTo(Phase.SUCCEEDED);
            assertThat(Cluster.csvRows(folder.resolve("out"))).hasSize(8);
            assertThat(pods.values())
                    .hasSize(6)
                    .allMatch(
                            pod -> pod.getSpec().getVolumes().stream()
                                    .noneMatch(volume -> volume.getProjected() != null),
                            "have no API token");
            assertThat(pods.values().stream()
                            .filter(pod -> pod.getMetadata()
                                    .getLabels()
                                    .get(Labels.STAGE)
                                    .equals("1")))
                    .map(pod -> pod.getSpec().getNodeName())
                    .hasSize(4)
                    .satisfies(nodes -> assertThat(Set.copyOf(nodes)).hasSize(1));

            sh("kubectl delete dataflowjobs --all --timeout=3m --namespace " + namespace);
            sh("helm uninstall dataflow --wait --namespace " + namespace);
            assertThat(sh("kubectl get pvc dataflow-data --namespace " + namespace))
                    .contains("Bound", "RWO");
        } finally {
            sh("helm uninstall dataflow --ignore-not-found --wait --namespace " + namespace);
            sh("kubectl delete --wait=false storageclass,pv,namespace " + namespace);
            Cluster.run(values, ("helm install dataflow " + CHART + " --take-ownership --wait --values -").split(" "))
                    .ok();
        }
    }

    @Test
    void anUpgradeChangesTheCrdAndCanKeepDataOutOfStatuses(@TempDir Path next) throws IOException {
        sh("cp -r " + CHART + "/. " + next);
        Path crd = next.resolve("files/dataflowjobs.yaml");
        Files.writeString(crd, Files.readString(crd).replace("A data pipeline,", "The next version's pipeline,"));
        sh("helm upgrade dataflow " + next + " --wait --reuse-values --set dataInStatus=false");
        try {
            apply(job("rows", "- generate: {rows: 1}\n- map: \"'sec' || 'ret'\"\n- take: 1"));
            apply(job("error", "- generate: {rows: 1}\n- map: \"('sec' || 'ret' || id)::INT\"\n- take: 1"));

            assertThat(sh("kubectl get crd dataflowjobs.dataflow.dev -o yaml")).contains("The next version's pipeline");
            assertThat(Cluster.awaitSuccess("rows").results()).isNull();
            assertThat(Cluster.awaitEnd("error").message())
                    .startsWith("step map-2: ")
                    .doesNotContain("secret");
            assertThat(sh("kubectl logs -l dataflow.dev/job=error")).contains("secret0");
        } finally {
            sh("helm upgrade dataflow " + CHART + " --wait --reuse-values --set dataInStatus=true");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "get secrets",
                "list configmaps",
                "create pods --subresource=exec",
                "delete persistentvolumeclaims",
                "get nodes",
                "create dataflowjobs",
                "delete configmaps"
            })
    void theOperatorMayNotDoWhatItNeedsNot(String action) {
        assertThat(Cluster.run("", ("kubectl auth can-i " + action + " --all-namespaces " + ACCOUNT).split(" "))
                        .text())
                .endsWith("no\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"maxRunningPod=3", "maxRunningPods=0", "runner.runAsUser=0", "volume.accessMode=Many"})
    void theValuesSchemaRefusesAMistake(String value) {
        assertThat(Cluster.run("", "helm", "template", CHART, "--set", value).text())
                .contains("values don't meet the specifications");
    }
}
