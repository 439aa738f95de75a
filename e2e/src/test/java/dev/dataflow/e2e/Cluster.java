package dev.dataflow.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dataflow.model.status.JobStatus;
import dev.dataflow.model.status.Phase;
import dev.dataflow.resources.DataflowJob;
import dev.dataflow.resources.Labels;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** The test cluster, through the tools that users have. */
final class Cluster {
    static final Path ROOT = Path.of(System.getProperty("project.root"));

    /** Generous, since it only bounds a test that has gone wrong. */
    static final Duration PATIENCE = Duration.ofMinutes(3);

    /** This process's namespace. Those that its tests make have names that start with it. */
    static final String NAMESPACE = System.getProperty("cluster.namespace", "default");

    /** Only e2e/run sets this, so no test can reach the user's own cluster. */
    private static final String KUBECONFIG =
            inOwnNamespace(requireNonNull(System.getProperty("cluster.kubeconfig"), "use e2e/run"));

    private static final Path SHARED = Path.of(System.getProperty("cluster.data"));

    /** The folder of the namespace's claim. */
    static final Path DATA = NAMESPACE.equals("default") ? SHARED : newFolder(SHARED);

    /** A folder like it that holds only 16 MiB. */
    static final Path SMALL = Path.of(SHARED + "-small");

    static final KubernetesClient CLIENT = new KubernetesClientBuilder()
            .withConfig(Config.fromKubeconfig(new File(KUBECONFIG)))
            .build();

    private static boolean entered;

    private Cluster() {}

    /** Makes the namespace, with a new volume, and has kubectl use it. */
    static void enterNamespace() {
        if (!entered && !DATA.equals(SHARED)) {
            entered = true;
            sh("kubectl config set-context --current --namespace " + NAMESPACE);
            sh("kubectl delete --ignore-not-found namespace/" + NAMESPACE + " pv/" + NAMESPACE + "-dataflow-data");
            claim(NAMESPACE, "dataflow-data", DATA, "none");
        }
    }

    /** A copy of the kubeconfig, which can have a namespace of its own. */
    private static String inOwnNamespace(String kubeconfig) {
        try {
            return Files.copy(
                            Path.of(kubeconfig),
                            ROOT.resolve("e2e/target/kubeconfig-" + NAMESPACE),
                            StandardCopyOption.REPLACE_EXISTING)
                    .toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static boolean isOurs(HasMetadata object) {
        return object.getMetadata().getNamespace().startsWith(NAMESPACE);
    }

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
        return job(NAMESPACE, name, steps);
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

    static JobStatus awaitStatus(String name, Predicate<JobStatus> wanted) {
        return awaitStatus(NAMESPACE, name, wanted);
    }

    static JobStatus awaitEnd(String name) {
        return awaitStatus(name, status -> status.phase().isFinal());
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

    static JobStatus awaitReason(String name, String reason) {
        return awaitReason(NAMESPACE, name, reason);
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
        run("", "e2e/providers/native", "signal", name, nodeNumber(pod), containerId(pod));
    }

    /** The first process of a running pod. */
    static ProcessHandle process(Pod pod) {
        return ProcessHandle.of(
                        Long.parseLong(sh("e2e/providers/native pid " + nodeNumber(pod) + " " + containerId(pod))
                                .strip()))
                .orElseThrow();
    }

    private static String containerId(Pod pod) {
        return pod.getStatus().getContainerStatuses().get(0).getContainerID().replaceFirst(".*//", "");
    }

    /** The number of the node that the operator is not on. */
    static String otherNode() {
        return nodeNumber(operatorPods().get(0)).equals("1") ? "2" : "1";
    }

    /** The field of a runner that draws its pods to a node, for as long as that is there. */
    static String drawnTo(String node) {
        return "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference:"
                + " {matchFields: [{key: metadata.name, operator: In, values: [node" + node + "]}]}}]}}";
    }

    /** Does something while a node's plug is pulled. */
    static void withoutNode(String node, ThrowingRunnable meanwhile) throws Throwable {
        sh("e2e/cluster stop-node " + node);
        try {
            meanwhile.run();
        } finally {
            sh("e2e/cluster start-node " + node);
            sh("kubectl wait --for=condition=Ready node --all --timeout=3m");
        }
    }

    /** The size of each file under a folder in which files come and go. */
    static Map<String, Long> sizes(Path folder) {
        Map<String, Long> sizes = new TreeMap<>();
        Deque<File> open = new ArrayDeque<>(List.of(folder.toFile()));
        while (!open.isEmpty()) {
            for (File file : requireNonNullElse(open.pop().listFiles(), new File[0])) {
                if (file.isDirectory()) {
                    open.push(file);
                } else {
                    sizes.put(folder.relativize(file.toPath()).toString(), file.length());
                }
            }
        }
        return sizes;
    }

    static boolean isOf(String job, Pod pod) {
        return pod.getMetadata().getLabels().get(Labels.JOB).equals(job);
    }

    static String nodeNumber(Pod pod) {
        return pod.getSpec().getNodeName().substring("node".length());
    }

    /** Makes a claim, and its namespace, for a folder that all nodes have. It goes when the test ends. */
    static void claim(String namespace, String name, Path folder) {
        claim(namespace, name, folder, NAMESPACE);
    }

    private static void claim(String namespace, String name, Path folder, String owner) {
        apply("""
                {apiVersion: v1, kind: Namespace, metadata: {name: SPACE}}
                ---
                apiVersion: v1
                kind: PersistentVolume
                metadata: {name: SPACE-NAME, labels: {test: OWNER}}
                spec: {storageClassName: SPACE-NAME, capacity: {storage: 1Gi}, accessModes: [ReadWriteMany], hostPath: {path: "FOLDER"}}
                ---
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: NAME, namespace: SPACE, labels: {test: OWNER}}
                spec: {storageClassName: SPACE-NAME, accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}
                """.replace("SPACE", namespace)
                .replace("NAME", name)
                .replace("OWNER", owner)
                .replace("FOLDER", folder.toString()));
        eventually(() -> sh("kubectl get serviceaccount default --namespace " + namespace));
    }

    static List<Pod> runnerPods() {
        return CLIENT.pods().inAnyNamespace().withLabel(Labels.JOB).list().getItems().stream()
                .filter(Cluster::isOurs)
                .toList();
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
    static Path newFolder() {
        return newFolder(DATA);
    }

    private static Path newFolder(Path parent) {
        try {
            return Files.setPosixFilePermissions(
                    Files.createTempDirectory(parent, NAMESPACE + "-"), PosixFilePermissions.fromString("rwxrwxrwx"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
