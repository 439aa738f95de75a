package dev.dataflow.core.jobgraph;

import dev.dataflow.model.plan.Partitioner;

/**
 * Rows that a vertex writes for another.
 *
 * @param id that of the StreamEdge
 * @param buckets the parallelism of its consumer
 */
public record IntermediateDataSet(int id, int producer, Partitioner partitioner, int buckets) {}
