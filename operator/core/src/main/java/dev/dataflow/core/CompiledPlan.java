package dev.dataflow.core;

import dev.dataflow.core.executiongraph.ExecutionGraph;
import dev.dataflow.core.executiongraph.Stage;
import dev.dataflow.core.jobgraph.JobGraph;
import dev.dataflow.core.jobgraph.JobGraphGenerator;
import dev.dataflow.core.streamgraph.StreamGraph;
import dev.dataflow.core.streamgraph.StreamGraphGenerator;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.spec.JobSpec;
import java.util.List;

/**
 * Every layer of a run's plan.
 *
 * @param whole whether the job is small enough to run in its plan task
 */
public record CompiledPlan(
        StreamGraph streamGraph, JobGraph jobGraph, ExecutionGraph executionGraph, List<Stage> stages, boolean whole) {

    public static CompiledPlan compile(JobSpec spec, Pipeline pipeline, Outline outline) {
        boolean whole = mayRunWhole(spec) && outline.isSmall();
        StreamGraph streamGraph = StreamGraphGenerator.generate(spec, pipeline, outline);
        JobGraph jobGraph = JobGraphGenerator.generate(streamGraph, whole);
        ExecutionGraph executionGraph = ExecutionGraph.of(jobGraph);
        return new CompiledPlan(streamGraph, jobGraph, executionGraph, Stage.cut(executionGraph), whole);
    }

    /** Whether the job leaves it to us how many pods it gets, and asks for no special ones. */
    public static boolean mayRunWhole(JobSpec spec) {
        return spec.parallelism() == null
                && spec.pipeline().stream().allMatch(step -> step.parallelism() == null && step.resources() == null);
    }

    public Stage stage(int id) {
        return stages.get(id - 1);
    }
}
