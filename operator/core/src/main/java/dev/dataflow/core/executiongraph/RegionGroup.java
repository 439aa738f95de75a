package dev.dataflow.core.executiongraph;

import static java.util.stream.Collectors.groupingBy;

import dev.dataflow.core.DisjointSets;
import dev.dataflow.core.jobgraph.JobGraph;
import dev.dataflow.core.jobgraph.JobVertex;
import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.model.plan.TaskId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stages that pipelined exchanges connect, and so their regions: the sets of tasks that must run at once. A stage whose
 * exchanges all block is a group of its own, in which each task is a region.
 *
 * @param stages in order; those of a stream end with its coordinator's
 * @param regions one of all the tasks, or one for each task index where rows only go forward
 * @param size the tasks in each region
 */
public record RegionGroup(List<Integer> stages, int regions, int size) {
    /** The group of one of the run's own tasks, outside a stream. */
    public static RegionGroup alone(int stage) {
        return new RegionGroup(List.of(stage), 1, 1);
    }

    static List<RegionGroup> of(JobGraph graph) {
        DisjointSets groups = new DisjointSets(graph.vertices().size() + 1);
        for (JobVertex vertex : graph.vertices()) {
            if (vertex.streaming()) {
                // No vertex has this id, which here stands for the coordinator.
                groups.merge(0, vertex.id());
            }
            vertex.pipelinedInputs().forEach(input -> groups.merge(input.producer(), vertex.id()));
        }
        return graph.vertices().stream()
                .collect(groupingBy(vertex -> groups.find(vertex.id()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(RegionGroup::of)
                .toList();
    }

    private static RegionGroup of(List<JobVertex> vertices) {
        List<Integer> ids = vertices.stream().map(JobVertex::id).toList();
        int tasks = vertices.stream().mapToInt(JobVertex::parallelism).sum();
        if (vertices.get(0).streaming()) {
            return new RegionGroup(
                    Stream.concat(ids.stream(), Stream.of(TaskId.FINISH.stage()))
                            .toList(),
                    1,
                    tasks + 1);
        }
        boolean forward = vertices.stream()
                .flatMap(JobVertex::pipelinedInputs)
                .allMatch(input -> input.partitioner() == Partitioner.FORWARD);
        return forward
                ? new RegionGroup(ids, vertices.get(0).parallelism(), ids.size())
                : new RegionGroup(ids, 1, tasks);
    }

    /** Whether its tasks run together with others. */
    public boolean isPipelined() {
        return stages.size() > 1;
    }

    public boolean isStream() {
        return isPipelined() && stages.contains(TaskId.FINISH.stage());
    }

    /** Whether one region holds all its tasks. */
    public boolean isWhole() {
        return isPipelined() && regions == 1;
    }

    @Override
    public String toString() {
        List<String> ids =
                stages.stream().filter(id -> id > 0).map(String::valueOf).toList();
        return (ids.size() == 1 ? "stage " : "stages ")
                + String.join(", ", ids)
                + (isStream() ? " and the coordinator" : "");
    }
}
