package dev.dataflow.core.jobgraph;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.dataflow.core.streamgraph.StreamEdge;
import dev.dataflow.core.streamgraph.StreamGraph;
import dev.dataflow.core.streamgraph.StreamNode;
import dev.dataflow.model.plan.Outline;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Decides which exchanges are pipelined: all that may be, except where a blocking one would then lie inside a region,
 * or regions would wait for each other in a cycle. Either is a deadlock.
 */
final class Pipelining {
    private static final long BYTES_PER_SEGMENT = 16L << 20;

    /** With fewer, a consumer would hardly start before its producer ends. */
    private static final int FEWEST_SEGMENTS = 4;

    private Pipelining() {}

    /** The ids of the pipelined ones among these edges between vertices. */
    static Set<Integer> among(List<StreamEdge> exchanges, StreamGraph graph, Function<Integer, Integer> vertexOf) {
        Contraction regions = new Contraction(
                graph.nodes().size() + 1,
                exchanges.stream()
                        .map(edge -> new Contraction.Arc(
                                vertexOf.apply(edge.from()), vertexOf.apply(edge.to()), !edge.blocks()))
                        .sorted(Comparator.comparingInt(Contraction.Arc::to))
                        .toList());
        regions.contract();
        return exchanges.stream()
                .filter(edge -> graph.node(edge.from()).operator().streaming()
                        || regions.groupOf(vertexOf.apply(edge.from())) == regions.groupOf(vertexOf.apply(edge.to())))
                .map(StreamEdge::id)
                .collect(toSet());
    }

    /** Into how many segments each task of a chain with a pipelined output cuts its share of the bounded sources. */
    static int segments(List<StreamNode> chain) {
        List<StreamNode> sources = chain.stream()
                .filter(node ->
                        node.operator().size() != null && !node.operator().streaming())
                .toList();
        // Each segment would be searched for the few rows that are wanted.
        if (sources.isEmpty() || sources.stream().anyMatch(StreamNode::stopsEarly)) {
            return 1;
        }
        Outline.Size largest = sources.stream()
                .map(node -> requireNonNull(node.operator().size()))
                .max(Comparator.comparingLong(Outline.Size::bytes))
                .orElseThrow();
        int tasks = chain.get(0).parallelism();
        long wanted = Math.max(FEWEST_SEGMENTS, largest.bytes() / tasks / BYTES_PER_SEGMENT);
        return (int) Math.max(1, Math.min(wanted, largest.maxTasks() / tasks));
    }
}
