package dev.dataflow.core.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.core.CompiledPlan;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.spec.JobSpec;
import java.util.List;

/**
 * A job as the scheduler needs it.
 *
 * @param maxRunningPods the spec's, or else the default of whoever runs it
 * @param headStart whether starting an attempt takes long enough to start it before its parents have finished
 */
public record Job(JobSpec spec, int maxRunningPods, Assignment.ResultForm results, boolean headStart) {
    /** The work of the job's plan task. */
    public Assignment.Plan plan(Pipeline pipeline, String environment, List<Integer> keep) {
        return new Assignment.Plan(
                pipeline,
                requireNonNullElse(spec.timeZone(), "UTC"),
                CompiledPlan.mayRunWhole(spec),
                results,
                environment,
                keep,
                null);
    }
}
