package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The operator on the test cluster, from just before {@code kubectl apply} until the job is seen to have succeeded. */
record ClusterEngine(Kubectl kubectl, Path data) implements Engine {
    static ClusterEngine connect() throws IOException, InterruptedException {
        Optional<Path> config = Machine.pathInVariable("KUBECONFIG").filter(Files::isRegularFile);
        Optional<Path> data = Machine.pathInVariable("CLUSTER_DATA").filter(Files::isDirectory);
        if (config.isEmpty() || data.isEmpty()) {
            throw new BenchException(
                    "There is no test cluster. Start one with e2e/cluster up, or leave cluster out of --engines");
        }
        Kubectl kubectl = new Kubectl(config.get());
        kubectl.run("get", "dataflowjobs", "--request-timeout=30s");
        return new ClusterEngine(kubectl, data.get());
    }

    @Override
    public Optional<Path> volume() {
        return Optional.of(data);
    }

    @Override
    public Measurement run(Trial trial) throws IOException, InterruptedException {
        String file = trial.writeJob(data).toString();
        try (JobWatch watch = new JobWatch(kubectl, trial.name())) {
            // Gives the watch time to connect, and fills kubectl's cache of the API as any earlier use would have.
            kubectl.run("apply", "--dry-run=server", "-f", file);

            long start = System.nanoTime();
            kubectl.run("apply", "-f", file);
            String uid = watch.awaitSuccess();
            double seconds = Measurement.secondsSince(start);

            RunnerLogs logs = RunnerLogs.read(data, uid);
            return new Measurement(seconds, logs.peakMib(), logs.firstQueryMillis());
        } finally {
            delete(trial.name());
        }
    }

    /** Waits until the job and its pods are gone, so that the clean-up takes no time from the next run. */
    private void delete(String job) throws IOException, InterruptedException {
        try {
            kubectl.run("delete", "dataflowjob", job, "--ignore-not-found", "--cascade=foreground", "--timeout=2m");
        } catch (InterruptedException e) {
            // Ctrl-C also ends the watch, so its one interrupt may come only when the clean-up has begun.
            delete(job);
            throw e;
        } catch (BenchException e) {
            // Thrown on, this would hide why the job failed.
            System.err.println("Could not delete job " + job + ": " + e.getMessage());
        }
    }
}
