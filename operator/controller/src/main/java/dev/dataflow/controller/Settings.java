package dev.dataflow.controller;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dataflow.core.schedule.Job;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.spec.Runner;

/**
 * The chart's values.
 *
 * @param dataInStatus whether rows, and messages that may quote them, may stand in a status or an Event
 * @param runner the default for each field of a job's runner; its image is always set
 */
public record Settings(String claimName, int maxRunningPods, boolean dataInStatus, Runner runner) {
    /** What the rows of a job's take steps may add to its status. */
    private static final int RESULT_BYTES = 16_384;

    public Runner runnerOf(JobSpec spec) {
        return spec.runner() == null ? runner : spec.runner().over(runner);
    }

    public String imageOf(JobSpec spec) {
        return requireNonNull(runnerOf(spec).image());
    }

    String claimOf(JobSpec spec) {
        return spec.volume() == null ? claimName : spec.volume().claimName();
    }

    Job jobOf(JobSpec spec) {
        return new Job(
                spec,
                requireNonNullElse(spec.maxRunningPods(), maxRunningPods),
                new Assignment.ResultForm(dataInStatus ? RESULT_BYTES : 0, false),
                true);
    }
}
