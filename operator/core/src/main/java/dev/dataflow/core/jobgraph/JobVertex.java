package dev.dataflow.core.jobgraph;

import static java.util.stream.Collectors.joining;

import dev.dataflow.core.streamgraph.StreamNode;
import dev.dataflow.model.spec.Resources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Operators that run together, as one query in each task.
 *
 * @param elastic whether it may run as fewer tasks than its parallelism, when its input turns out small
 */
public record JobVertex(
        int id, List<StreamNode> nodes, boolean elastic, List<JobEdge> inputs, List<IntermediateDataSet> outputs) {

    public List<String> steps() {
        return nodes.stream().map(node -> node.operator().step()).distinct().toList();
    }

    public String name() {
        return nodes.stream().map(StreamNode::name).collect(joining(" -> "));
    }

    public int parallelism() {
        return nodes.get(0).parallelism();
    }

    public @Nullable Resources resources() {
        return nodes.get(0).resources();
    }
}
