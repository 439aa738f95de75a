package dev.dataflow.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A stream in the test cluster. */
record ClusterStream(ClusterJob job) implements RunningStream {
    /** The kinds of pod that a running stream has. */
    enum Pod {
        TASK("dataflow.dev/stage notin (plan,finish,cleanup),dataflow.dev/task=0"),
        COORDINATOR("dataflow.dev/stage=finish");

        private final String selector;

        Pod(String selector) {
            this.selector = selector;
        }
    }

    @Override
    public long startNanos() {
        return job.startNanos();
    }

    @Override
    public void requireRunning() throws InterruptedException {
        if (job.hasEnded()) {
            job.awaitEnd();
            throw new BenchException("Job " + job.name() + " was suspended while it ran");
        }
    }

    /** By suspending it: a runner logs its peak memory as it ends, and deleting the job would remove the logs. */
    @Override
    public Measurement stop(double seconds) throws IOException, InterruptedException {
        job.kubectl().run("patch", "dataflowjob", job.name(), "--type=merge", "-p", "{\"spec\":{\"suspend\":true}}");
        job.awaitEnd();
        List<String> pods = runningPods("dataflow.dev/stage");
        if (!pods.isEmpty()) {
            List<String> wait = new ArrayList<>(List.of("wait", "--for=delete", "--timeout=2m"));
            wait.addAll(pods);
            job.kubectl().run(wait.toArray(String[]::new));
        }
        return job.measurement(seconds);
    }

    /** Deletes one pod with no grace, and returns the {@link System#nanoTime()} just before. */
    long kill(Pod kind) throws IOException, InterruptedException {
        List<String> pods = runningPods(kind.selector);
        if (pods.isEmpty()) {
            throw new BenchException("Job " + job.name() + " has no running pod with the labels " + kind.selector);
        }
        long nanos = System.nanoTime();
        job.kubectl().run("delete", pods.get(0), "--grace-period=0", "--force", "--wait=false");
        return nanos;
    }

    @Override
    public void close() throws IOException {
        job.close();
    }

    private List<String> runningPods(String selector) throws IOException, InterruptedException {
        return job.kubectl()
                .lines(
                        "get",
                        "pods",
                        "--selector=dataflow.dev/job=" + job.name() + "," + selector,
                        "--field-selector=status.phase=Running",
                        "--output=name");
    }
}
