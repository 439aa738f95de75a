package dev.dataflow.core.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.core.CompiledPlan;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.spec.JobSpec;

/**
 * A job as the scheduler needs it.
 *
 * @param maxRunningPods the spec's, or else the default of whoever runs it
 */
public record Job(JobSpec spec, int maxRunningPods, Assignment.ResultForm results) {
    /** The work of the job's plan task. */
    public Assignment.Plan plan(Pipeline pipeline) {
        return new Assignment.Plan(
                pipeline, requireNonNullElse(spec.timeZone(), "UTC"), CompiledPlan.mayRunWhole(spec), results);
    }
}
