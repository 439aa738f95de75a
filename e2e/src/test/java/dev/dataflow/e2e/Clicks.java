package dev.dataflow.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.status.CheckpointStatus;
import dev.dataflow.model.status.JobStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.awaitility.core.ThrowingRunnable;

/** Files that keep arriving, and a stream that counts their rows by key and window. */
final class Clicks implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofMillis(250);
    private static final int KEYS = 50;

    /** Of the row that closes all windows but its own. */
    private static final String LAST_TIME = "2100-01-01 00:00:00";

    private static final String STEPS = """
            - read: {path: %1$s/clicks, format: csv, schema: "k INT, v BIGINT, ts TIMESTAMP"%2$s}
            - keyBy: k
            - window: {time: ts, size: 4s, slide: 2s}
            - aggregate: count(*) AS total, sum(v) AS v
            - write: {path: %1$s/%3$s, format: csv}
            """;

    private final Path folder;
    private final int rowsPerFile;
    private final Random random = new Random(1);
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final ScheduledFuture<?> arrivals;
    private int files;
    private String name = "clicks";

    Clicks(Path folder, int rowsPerFile) throws IOException {
        this.folder = folder;
        this.rowsPerFile = rowsPerFile;
        Files.createDirectory(folder.resolve("clicks"));
        arrivals = timer.scheduleAtFixedRate(this::addRows, 0, PERIOD.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Each file moves on by a second, and its rows are up to three seconds behind. */
    private void addRows() {
        Instant latest = Instant.parse("2026-01-01T00:00:00Z").plusSeconds(files);
        add(IntStream.range(0, rowsPerFile)
                .mapToObj(row -> random.nextInt(KEYS) + "," + random.nextInt(1_000_000) + ","
                        + latest.minusMillis(random.nextInt(3000))
                                .toString()
                                .replace('T', ' ')
                                .replace("Z", ""))
                .collect(joining("\n")));
    }

    private void add(String rows) {
        try {
            Path hidden = Files.writeString(folder.resolve("clicks/.next"), "k,v,ts\n" + rows + "\n");
            Files.move(hidden, hidden.resolveSibling("%06d.csv".formatted(files++)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes or edits the job, with more fields of the spec and of its runner. */
    void apply(String fields, String runner) {
        String dir = folder.getFileName().toString();
        Cluster.apply(Cluster.job(
                name,
                STEPS.formatted(
                                dir,
                                ", watch: 500ms, eventTime: ts, maxDelay: 3s, lateRows: " + dir + "/late",
                                "counts")
                        + "checkpoint: {interval: 1s, path: " + dir + "/checkpoints}\n"
                        + "runner: {resources: {requests: {cpu: 10m}, limits: {memory: 1Gi}}, " + runner + "}\n"
                        + fields));
    }

    /** Deletes the job, and gives the next one another name. */
    void deleteJob() {
        Cluster.sh("kubectl delete dataflowjob " + name + " --timeout=3m");
        name += "-next";
    }

    JobStatus awaitStatus(Predicate<JobStatus> wanted) {
        JobStatus status = Cluster.awaitStatus(name, seen -> seen.phase().isFinal() || wanted.test(seen));
        assertThat(status.phase().isFinal()).as(status.message()).isFalse();
        return status;
    }

    /** Waits until the stream has restarted so often, and has since published more rows. */
    CheckpointStatus awaitOutput(int restarts) {
        Predicate<JobStatus> ready = status -> status.conditions().stream()
                        .anyMatch(condition -> condition.type().equals("Ready")
                                && condition.status().equals("True"))
                && status.checkpoint().restarts() >= restarts;
        long before = awaitStatus(ready).checkpoint().rowsOut();
        return awaitStatus(ready.and(status -> status.checkpoint().rowsOut() > before))
                .checkpoint();
    }

    /** The running pod of one of the stream's stages. */
    Pod pod(String stage) {
        return Cluster.awaitRunning(stage, pod -> Cluster.isOf(name, pod));
    }

    /** Freezes the coordinator, does something else until it has a successor that publishes, and wakes it. */
    CheckpointStatus throughFrozenCoordinator(ThrowingRunnable meanwhile) throws Throwable {
        int restarts = awaitStatus(any -> true).checkpoint().restarts();
        ProcessHandle coordinator = Cluster.process(pod("finish"));
        // Its parent too, through which the kubelet would kill it once its pod is deleted.
        long shim = coordinator.parent().orElseThrow().pid();
        Cluster.sh("kill -STOP " + shim + " " + coordinator.pid());
        try {
            meanwhile.run();
            awaitOutput(restarts + 1);
            assertThat(Cluster.sh("kubectl events --for dataflowjob/" + name)).contains("it is frozen");
            Cluster.sh("kill -CONT " + coordinator.pid());
            Path status = Path.of("/proc/" + coordinator.pid() + "/status");
            Cluster.eventually(() -> assertThat(status).content().contains("(zombie)"));
        } finally {
            Cluster.run("", "kill", "-CONT", Long.toString(coordinator.pid()), Long.toString(shim));
        }
        return awaitOutput(0);
    }

    /** Ends the input, and compares what the stream has published with what a batch job makes of the same files. */
    void assertBatchAnswer() throws IOException, InterruptedException {
        assertThat(arrivals.isDone()).as("files have stopped arriving").isFalse();
        close();
        assertThat(timer.awaitTermination(Cluster.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .isTrue();
        long rowsIn = (long) files * rowsPerFile + 1;
        CommandLine.dataflow(
                "run",
                Files.writeString(
                        folder.resolve("batch.yaml"), Cluster.job("batch", STEPS.formatted(".", "", "batch"))));
        List<String> expected = Cluster.csvRows(folder.resolve("batch"));
        add("0,0," + LAST_TIME);

        CheckpointStatus last = awaitStatus(status ->
                        status.checkpoint() != null && status.checkpoint().rowsIn() >= rowsIn)
                .checkpoint();
        CheckpointStatus closing =
                awaitStatus(status -> status.checkpoint().id() > last.id() + 1).checkpoint();

        assertThat(Cluster.csvRows(folder.resolve("counts")).stream().sorted().toList())
                .isNotEmpty()
                .isEqualTo(expected.stream().sorted().toList());
        assertThat(List.of(closing.rowsIn(), closing.rowsOut(), closing.lateRows()))
                .containsExactly(rowsIn, (long) expected.size(), 0L);
        assertThat(closing.watermark()).isEqualTo("2099-12-31T23:59:57Z");
    }

    @Override
    public void close() {
        timer.shutdown();
    }
}
