package dev.dataflow.core.executiongraph;

import dev.dataflow.core.jobgraph.JobVertex;
import dev.dataflow.model.plan.Outline;
import java.util.List;

/** A vertex as it is scheduled: it starts when its parents have finished, or with those that it reads by pipelined exchanges. */
public record Stage(ExecutionJobVertex vertex, List<Integer> parents) {
    /** What a stage's tasks are for. */
    public enum Kind {
        /** They feed an exchange. */
        SHUFFLE_MAP("ShuffleMap"),
        /** They feed only sinks. */
        RESULT("Result");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        @Override
        public String toString() {
            return label;
        }
    }

    public static List<Stage> cut(ExecutionGraph graph) {
        return graph.vertices().stream()
                .map(vertex -> new Stage(
                        vertex,
                        vertex.inputs().stream()
                                .map(input -> input.dataSet().producer())
                                .distinct()
                                .sorted()
                                .toList()))
                .toList();
    }

    public JobVertex jobVertex() {
        return vertex.jobVertex();
    }

    public int id() {
        return jobVertex().id();
    }

    public Kind kind() {
        return jobVertex().outputs().isEmpty() ? Kind.RESULT : Kind.SHUFFLE_MAP;
    }

    /** Whether the run needs the stage for its own sake. */
    public boolean hasSink() {
        return jobVertex().nodes().stream()
                .anyMatch(node -> node.operator().kind() == Outline.Kind.SINK
                        || node.operator().kind() == Outline.Kind.ASSERT);
    }
}
