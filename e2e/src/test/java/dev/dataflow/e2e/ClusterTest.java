package dev.dataflow.e2e;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.resources.Labels;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** What every cluster test has: a folder on the volume, a record of all pods, and the check that nothing is left. */
abstract class ClusterTest {
    /** The latest state of every runner pod that has existed during the test, by UID. */
    final Map<String, Pod> pods = new ConcurrentHashMap<>();

    /** Those on which nothing may be left. */
    final List<Path> volumes = new ArrayList<>();

    Path folder;
    String dir;

    private SharedIndexInformer<Pod> informer;
    private Instant start;

    @BeforeEach
    void watch() {
        Cluster.enterNamespace();
        start = Instant.now();
        folder = Cluster.newFolder();
        dir = folder.getFileName().toString();
        volumes.addAll(List.of(Cluster.DATA, folder));
        informer = Cluster.CLIENT.pods().inAnyNamespace().withLabel(Labels.JOB).inform(new ResourceEventHandler<>() {
            @Override
            public void onAdd(Pod pod) {
                if (Cluster.isOurs(pod)) {
                    pods.put(pod.getMetadata().getUid(), pod);
                }
            }

            @Override
            public void onUpdate(Pod before, Pod pod) {
                onAdd(pod);
            }

            @Override
            public void onDelete(Pod pod, boolean unknown) {
                onAdd(pod);
            }
        });
    }

    /** The stage and task of each pod so far. */
    List<String> tasks() {
        return pods.values().stream().map(ClusterTest::task).toList();
    }

    /** The same for one job's. */
    List<String> tasks(String job) {
        return pods.values().stream()
                .filter(pod -> Cluster.isOf(job, pod))
                .map(ClusterTest::task)
                .toList();
    }

    static String task(Pod pod) {
        Map<String, String> labels = pod.getMetadata().getLabels();
        return labels.get(Labels.STAGE) + "/" + labels.get(Labels.TASK);
    }

    /** The job of {@link Tally} in the test's folder, with more fields of the spec. */
    String tally(String name, int pauseMillis, String fields) {
        return Cluster.job(name, Tally.steps(dir + "/out", pauseMillis) + fields);
    }

    void assertUndisturbedOutput() throws IOException {
        assertThat(Cluster.csvRows(folder.resolve("out"))).containsExactlyInAnyOrderElementsOf(Tally.UNDISTURBED);
    }

    /** Makes a namespace whose claim is the test's folder. */
    String newNamespace() {
        Cluster.claim(dir, "dataflow-data", folder);
        return dir;
    }

    List<String> memoryLimits() {
        return pods.values().stream()
                .map(pod -> pod.getSpec()
                        .getContainers()
                        .get(0)
                        .getResources()
                        .getLimits()
                        .get("memory")
                        .toString())
                .toList();
    }

    Set<String> nodes() {
        return pods.values().stream().map(pod -> pod.getSpec().getNodeName()).collect(toSet());
    }

    @AfterEach
    void deletingTheJobsLeavesNothing() {
        informer.close();
        Cluster.sh("kubectl rollout status deployment/dataflow-operator --namespace default --timeout=3m");
        List.of(Cluster.NAMESPACE, dir)
                .forEach(namespace ->
                        Cluster.sh("kubectl delete dataflowjobs --all --timeout=3m --namespace " + namespace));

        assertThat(volumes)
                .flatMap(volume -> Cluster.under(volume.resolve(".dataflow")))
                .isEmpty();
        Cluster.eventually(() -> {
            assertThat(Cluster.runnerPods()).isEmpty();
            assertThat(Cluster.CLIENT.configMaps().inAnyNamespace().list().getItems())
                    .filteredOn(Cluster::isOurs)
                    .map(map -> map.getMetadata().getName())
                    .noneMatch(name -> name.endsWith("-ledger") || name.equals("dataflow-leftovers"));
        });
        Cluster.sh("kubectl delete pvc,pv --all-namespaces --wait=false -l test=" + Cluster.NAMESPACE);
        Cluster.sh("kubectl delete namespace --ignore-not-found --wait=false " + dir);
        assertThat(Cluster.sh("kubectl logs deployment/dataflow-operator --namespace default --since-time=" + start))
                .doesNotContain(" ERROR ", " WARN ", "\tat ");
    }
}
