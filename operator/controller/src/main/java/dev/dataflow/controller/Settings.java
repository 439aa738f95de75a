package dev.dataflow.controller;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.core.schedule.Job;
import dev.dataflow.core.schedule.Site;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.spec.Runner;
import dev.dataflow.resources.DataflowJob;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The chart's values.
 *
 * @param dataInStatus whether rows, and messages that may quote them, may stand in a status or an Event
 * @param runner the default for each field of a job's runner; its image is always set
 * @param namespaces those whose jobs are run; none means all
 * @param lease if there are several replicas, what they elect their leader by
 */
public record Settings(
        String claimName,
        int maxRunningPods,
        boolean dataInStatus,
        Runner runner,
        List<String> namespaces,
        int apiCallsPerSecond,
        @Nullable Lease lease) {
    /** A Lease object. */
    public record Lease(String namespace, String name) {}
    /** What the rows of a job's take steps may add to its status. */
    private static final int RESULT_BYTES = 16_384;

    public Runner runnerOf(JobSpec spec) {
        return spec.runner() == null ? runner : spec.runner().over(runner);
    }

    Site siteOf(JobSpec spec) {
        return Site.of(spec.volume() == null ? claimName : spec.volume().claimName(), runnerOf(spec));
    }

    Job jobOf(DataflowJob job) {
        JobSpec spec = job.getSpec();
        return new Job(
                job.getMetadata().getName(),
                spec,
                Job.Capacity.ofPods(requireNonNullElse(spec.maxRunningPods(), maxRunningPods)),
                new Assignment.ResultForm(dataInStatus ? RESULT_BYTES : 0, false),
                true);
    }
}
