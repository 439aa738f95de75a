package dev.dataflow.core.executiongraph;

import dev.dataflow.core.jobgraph.JobEdge;
import dev.dataflow.core.jobgraph.JobGraph;
import java.util.List;

/** A job's tasks. */
public record ExecutionGraph(List<ExecutionJobVertex> vertices, List<RegionGroup> groups) {
    public static ExecutionGraph of(JobGraph jobGraph) {
        return new ExecutionGraph(
                jobGraph.vertices().stream()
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
                        .toList(),
                RegionGroup.of(jobGraph));
    }

    public int tasks() {
        return vertices.stream()
                .mapToInt(vertex -> vertex.jobVertex().parallelism())
                .sum();
    }

    /** The sets of tasks that must run at once. */
    public int regions() {
        return groups.stream().mapToInt(RegionGroup::regions).sum();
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
