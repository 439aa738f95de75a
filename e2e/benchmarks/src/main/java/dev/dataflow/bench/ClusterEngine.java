package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The operator on the test cluster, from just before {@code kubectl apply}. A batch job ends when it is seen to have succeeded. */
record ClusterEngine(Kubectl kubectl, Path data) implements Engine, StreamEngine {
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
    public Measurement run(Trial trial, long expectedRows) throws IOException, InterruptedException {
        try (ClusterJob job = ClusterJob.apply(this, trial, "Succeeded")) {
            job.awaitEnd();
            return job.measurement(Measurement.secondsSince(job.startNanos()));
        }
    }

    @Override
    public ClusterStream start(Trial trial) throws IOException, InterruptedException {
        return new ClusterStream(ClusterJob.apply(this, trial, "Suspended"));
    }
}
