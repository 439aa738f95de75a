package dev.dataflow.bench;

import java.io.Closeable;
import java.io.IOException;

/** A trial's job in the test cluster. Closing it deletes the job. */
final class ClusterJob implements Closeable {
    private final ClusterEngine cluster;
    private final String name;
    private final JobWatch watch;
    private long startNanos;

    private ClusterJob(ClusterEngine cluster, String name, String lastPhase) throws IOException {
        this.cluster = cluster;
        this.name = name;
        watch = new JobWatch(cluster.kubectl(), name, lastPhase);
    }

    /** @param lastPhase the one in which it ends if all goes well */
    static ClusterJob apply(ClusterEngine cluster, Trial trial, String lastPhase)
            throws IOException, InterruptedException {
        String file = trial.writeJob(cluster.data()).toString();
        ClusterJob job = new ClusterJob(cluster, trial.name(), lastPhase);
        try {
            // Gives the watch time to connect, and fills kubectl's cache of the API as any earlier use would have.
            cluster.kubectl().run("apply", "--dry-run=server", "-f", file);
            job.startNanos = System.nanoTime();
            cluster.kubectl().run("apply", "-f", file);
            return job;
        } catch (IOException | InterruptedException | RuntimeException e) {
            job.close();
            throw e;
        }
    }

    String name() {
        return name;
    }

    Kubectl kubectl() {
        return cluster.kubectl();
    }

    long startNanos() {
        return startNanos;
    }

    boolean hasEnded() {
        return watch.hasEnded();
    }

    /** Returns when it is in its last phase, and ends the benchmark if it fails. */
    void awaitEnd() throws InterruptedException {
        watch.awaitEnd();
    }

    /** These seconds, and what the runners have logged by the job's end. */
    Measurement measurement(double seconds) throws IOException, InterruptedException {
        RunnerLogs logs = RunnerLogs.read(cluster.data(), watch.awaitEnd());
        return new Measurement(seconds, logs.peakMib(), logs.firstQueryMillis());
    }

    /** Waits until the job and its pods are gone, so that the clean-up takes no time from the next run. */
    @Override
    public void close() throws IOException {
        watch.close();
        try {
            kubectl().run("delete", "dataflowjob", name, "--ignore-not-found", "--cascade=foreground", "--timeout=2m");
        } catch (InterruptedException e) {
            // Ctrl-C also ends the watch, so its one interrupt may come only when the clean-up has begun.
            close();
            Thread.currentThread().interrupt();
        } catch (BenchException e) {
            // Thrown on, this would hide why the job failed.
            System.err.println("Could not delete job " + name + ": " + e.getMessage());
        }
    }
}
