package dev.dataflow.core.schedule;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.core.CompiledPlan;
import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.spec.JobSpec;
import java.util.Arrays;
import java.util.List;

/**
 * A job as the scheduler needs it.
 *
 * @param headStart whether starting an attempt takes long enough to start it before its parents have finished
 */
public record Job(String name, JobSpec spec, Capacity capacity, Assignment.ResultForm results, boolean headStart) {
    /**
     * How many tasks run at once.
     *
     * @param region the most in a region, which runs alone if that is more than {@code tasks}
     * @param limit says so to a job whose region is larger
     */
    public record Capacity(int tasks, int region, String limit) {
        public static Capacity ofPods(int maxRunningPods) {
            return new Capacity(
                    maxRunningPods,
                    maxRunningPods,
                    "maxRunningPods is " + maxRunningPods + " and would have to be raised");
        }
    }

    /** The work of the job's plan task. */
    public Assignment.Plan plan(Pipeline pipeline, String environment, List<Integer> keep) {
        return new Assignment.Plan(
                pipeline,
                spec.zone(),
                CompiledPlan.mayRunWhole(spec),
                results,
                environment,
                keep,
                spec.streams() ? new Assignment.Stream(name, spec.checkpointPath()) : null);
    }

    /** A digest of the settings that reach a stream only by a restart, since its pods never end. */
    String streamSettings() {
        return Digest.of(Json.write(
                Arrays.asList(spec.runner(), spec.checkpointInterval().toMillis())));
    }

    /** The same job with {@code suspend} set. */
    public Job suspended() {
        ObjectNode changed = Json.MAPPER.<ObjectNode>valueToTree(spec).put("suspend", true);
        return new Job(name, Json.MAPPER.convertValue(changed, JobSpec.class), capacity, results, headStart);
    }
}
