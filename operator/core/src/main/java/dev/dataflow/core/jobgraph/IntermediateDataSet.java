package dev.dataflow.core.jobgraph;

import dev.dataflow.model.plan.Partitioner;

/**
 * Rows that a vertex writes for another.
 *
 * @param id that of the StreamEdge
 * @param buckets the parallelism of its consumer
 * @param pipelined whether it is read segment by segment, while it is written
 */
public record IntermediateDataSet(int id, int producer, Partitioner partitioner, int buckets, boolean pipelined) {}
