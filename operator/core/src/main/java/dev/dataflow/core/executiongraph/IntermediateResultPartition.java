package dev.dataflow.core.executiongraph;

import dev.dataflow.core.jobgraph.IntermediateDataSet;
import dev.dataflow.model.plan.TaskId;

/** What one task writes of a data set. */
public record IntermediateResultPartition(IntermediateDataSet dataSet, TaskId producer) {}
