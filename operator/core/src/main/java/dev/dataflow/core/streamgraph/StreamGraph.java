package dev.dataflow.core.streamgraph;

import java.util.List;

/**
 * A job's operators and the flows between them.
 *
 * @param nodes each after those that it reads, with its position as its id
 */
public record StreamGraph(List<StreamNode> nodes, List<StreamEdge> edges) {
    public StreamNode node(int id) {
        return nodes.get(id);
    }
}
