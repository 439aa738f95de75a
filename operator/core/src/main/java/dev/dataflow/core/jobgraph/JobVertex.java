package dev.dataflow.core.jobgraph;

import static java.util.stream.Collectors.joining;

import dev.dataflow.core.streamgraph.StreamNode;
import dev.dataflow.model.spec.Resources;
import java.util.List;
import java.util.stream.Stream;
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

    public boolean streaming() {
        return nodes.get(0).operator().streaming();
    }

    public Stream<IntermediateDataSet> pipelinedInputs() {
        return inputs.stream().map(JobEdge::source).filter(IntermediateDataSet::pipelined);
    }

    /** Into how many segments each task cuts its share of the bounded sources. */
    public int segments() {
        return outputs.stream().anyMatch(IntermediateDataSet::pipelined) ? Pipelining.segments(nodes) : 1;
    }

    public @Nullable Resources resources() {
        return nodes.get(0).resources();
    }
}
