package dev.dataflow.core.executiongraph;

import dev.dataflow.core.jobgraph.JobEdge;
import dev.dataflow.core.jobgraph.JobGraph;
import java.util.List;

/** A job's tasks. */
public record ExecutionGraph(List<ExecutionJobVertex> vertices) {
    public static ExecutionGraph of(JobGraph jobGraph) {
        return new ExecutionGraph(jobGraph.vertices().stream()
                .map(vertex -> new ExecutionJobVertex(
                        vertex,
                        vertex.inputs().stream()
                                .map(JobEdge::source)
                                .map(dataSet -> new IntermediateResult(
                                        dataSet,
                                        jobGraph.vertices()
                                                .get(dataSet.producer() - 1)
                                                .parallelism()))
                                .toList()))
                .toList());
    }

    public int tasks() {
        return vertices.stream()
                .mapToInt(vertex -> vertex.jobVertex().parallelism())
                .sum();
    }

    /** The sets of tasks that must run at once. Every exchange blocks, so each task is a region of its own. */
    public int regions() {
        return tasks();
    }

    /** The pairs of a partition and a task that reads it. */
    public long edges() {
        return vertices.stream()
                .flatMap(ExecutionJobVertex::tasks)
                .flatMap(task -> task.inputs().stream())
                .mapToLong(ExecutionEdge::size)
                .sum();
    }
}
