package dev.dataflow.core.streamgraph;

import dev.dataflow.model.plan.Partitioner;

/**
 * The rows that one node gives another, and which of the consumer's tasks get each.
 *
 * @param blocks whether, as an exchange, it must be complete before the consumer starts
 */
public record StreamEdge(int id, int from, int to, Partitioner partitioner, boolean blocks) {}
