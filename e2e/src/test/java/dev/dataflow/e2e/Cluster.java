package dev.dataflow.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dataflow.model.status.JobStatus;
import dev.dataflow.model.status.Phase;
import dev.dataflow.resources.DataflowJob;
import dev.dataflow.resources.Labels;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** The test cluster, through the tools that users have. */
final class Cluster {
    static final Path ROOT = Path.of(System.getProperty("project.root"));

    /** Generous, since it only bounds a test that has gone wrong. */
    static final Duration PATIENCE = Duration.ofMinutes(3);

    /** Only e2e/run sets these, so no test can reach the user's own cluster. */
    private static final String KUBECONFIG = requireNonNull(System.getProperty("cluster.kubeconfig"), "use e2e/run");

    static final Path DATA = Path.of(System.getProperty("cluster.data"));

    /** A folder like it that holds only 16 MiB. */
    static final Path SMALL = Path.of(DATA + "-small");

    static final KubernetesClient CLIENT = new KubernetesClientBuilder()
            .withConfig(Config.fromKubeconfig(new File(KUBECONFIG)))
            .build();

    private Cluster() {}

    record Output(int status, String text) {
        String ok() {
            assertThat(status).as(text).isZero();
            return text;
        }
    }

    static Output run(String input, String... command) {
        try {
            ProcessBuilder builder =
                    new ProcessBuilder(command).directory(ROOT.toFile()).redirectErrorStream(true);
            builder.environment().keySet().removeIf(name -> name.startsWith("HELM_"));
            builder.environment().put("KUBECONFIG", KUBECONFIG);
            Process process = builder.start();
            try (var stdin = process.getOutputStream()) {
                stdin.write(input.getBytes(UTF_8));
            }
            String text = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Output(process.waitFor(), text);
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Runs a command whose arguments hold no spaces, and gives what it printed. */
    static String sh(String line) {
        return run("", line.split(" +")).ok();
    }

    static Output tryApply(String yaml) {
        return run(yaml, "kubectl", "apply", "-f", "-");
    }

    static void apply(String yaml) {
        tryApply(yaml).ok();
    }

    /** Takes the steps as a YAML list, which other fields of the spec may follow. */
    static String job(String name, String steps) {
        return job("default", name, steps);
    }

    static String job(String namespace, String name, String steps) {
        return "apiVersion: dataflow.dev/v1alpha1\nkind: DataflowJob\nmetadata: {namespace: " + namespace + ", name: "
                + name + "}\nspec:\n  pipeline:\n" + steps.indent(2);
    }

    static JobStatus awaitStatus(String namespace, String name, Predicate<JobStatus> wanted) {
        return CLIENT.resources(DataflowJob.class)
                .inNamespace(namespace)
                .withName(name)
                .waitUntilCondition(
                        job -> job != null
                                && job.getMetadata()
                                        .getGeneration()
                                        .equals(job.getStatus().observedGeneration())
                                && wanted.test(job.getStatus()),
                        PATIENCE.toSeconds(),
                        TimeUnit.SECONDS)
                .getStatus();
    }

    static JobStatus awaitEnd(String name) {
        return awaitStatus("default", name, status -> status.phase().isFinal());
    }

    static JobStatus awaitSuccess(String name) {
        JobStatus status = awaitEnd(name);
        assertThat(status.phase()).as(status.message()).isEqualTo(Phase.SUCCEEDED);
        return status;
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(PATIENCE).untilAsserted(assertion);
    }

    /** Waits for a pod of a stage whose runner runs. */
    static Pod awaitRunning(String stage, Predicate<Pod> wanted) {
        return await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(50))
                .until(
                        () -> runnerPods().stream()
                                .filter(pod -> pod.getMetadata()
                                                .getLabels()
                                                .get(Labels.STAGE)
                                                .equals(stage)
                                        && !pod.isMarkedForDeletion())
                                .filter(pod -> pod.getStatus().getContainerStatuses().stream()
                                        .anyMatch(container ->
                                                container.getState().getRunning() != null))
                                .filter(wanted)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    static Pod awaitRunning(String stage) {
        return awaitRunning(stage, any -> true);
    }

    static JobStatus awaitReason(String namespace, String name, String reason) {
        return awaitStatus(namespace, name, status -> reason.equals(status.reason()));
    }

    static List<Pod> operatorPods() {
        return CLIENT.pods()
                .inAnyNamespace()
                .withLabel("app.kubernetes.io/name", "dataflow-operator")
                .list()
                .getItems();
    }

    /** Skips a test that needs to get at the nodes, as only the native provider can. */
    static void assumeNative() {
        assumeTrue(Files.exists(SMALL), "needs the native provider");
    }

    /** Signals a pod's container from outside, as the kernel would. It may have ended already. */
    static void signal(String name, Pod pod) {
        String id =
                pod.getStatus().getContainerStatuses().get(0).getContainerID().replaceFirst(".*//", "");
        run("", "e2e/providers/native", "signal", name, nodeNumber(pod), id);
    }

    static String nodeNumber(Pod pod) {
        return pod.getSpec().getNodeName().substring("node".length());
    }

    /** Makes a claim, and its namespace, for a folder that all nodes have. */
    static void claim(String namespace, String name, Path folder) {
        apply("""
                {apiVersion: v1, kind: Namespace, metadata: {name: SPACE}}
                ---
                apiVersion: v1
                kind: PersistentVolume
                metadata: {name: SPACE-NAME, labels: {test: "true"}}
                spec: {storageClassName: SPACE-NAME, capacity: {storage: 1Gi}, accessModes: [ReadWriteMany], hostPath: {path: "FOLDER"}}
                ---
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: NAME, namespace: SPACE, labels: {test: "true"}}
                spec: {storageClassName: SPACE-NAME, accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}
                """.replace("SPACE", namespace).replace("NAME", name).replace("FOLDER", folder.toString()));
        eventually(() -> sh("kubectl get serviceaccount default --namespace " + namespace));
    }

    static List<Pod> runnerPods() {
        return CLIENT.pods().inAnyNamespace().withLabel(Labels.JOB).list().getItems();
    }

    /** The paths under a folder, relative to it. */
    static List<String> under(Path folder) {
        try (Stream<Path> paths = Files.exists(folder) ? Files.walk(folder).skip(1) : Stream.empty()) {
            return paths.map(path -> folder.relativize(path).toString())
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The rows of the CSV files in a folder, in the order of the files' names. */
    static List<String> csvRows(Path folder) throws IOException {
        List<String> rows = new ArrayList<>();
        for (String name : under(folder)) {
            if (name.endsWith(".csv")) {
                Files.readAllLines(folder.resolve(name)).stream().skip(1).forEach(rows::add);
            }
        }
        return rows;
    }

    /** A new folder on the shared volume that pods may write to. */
    static Path newFolder() throws IOException {
        return Files.setPosixFilePermissions(
                Files.createTempDirectory(DATA, "test"), PosixFilePermissions.fromString("rwxrwxrwx"));
    }
}
