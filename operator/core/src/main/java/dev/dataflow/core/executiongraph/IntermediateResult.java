package dev.dataflow.core.executiongraph;

import dev.dataflow.core.jobgraph.IntermediateDataSet;
import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.model.plan.TaskId;

/** A data set as its partitions, one for each task that writes it. */
public record IntermediateResult(IntermediateDataSet dataSet, int partitions) {
    /** The partitions that the consumer's task with this index reads. */
    ExecutionEdge edgeTo(int consumer) {
        return dataSet.partitioner() == Partitioner.FORWARD
                ? new ExecutionEdge(partition(consumer), partition(consumer))
                : new ExecutionEdge(partition(0), partition(partitions - 1));
    }

    private IntermediateResultPartition partition(int index) {
        return new IntermediateResultPartition(dataSet, new TaskId(dataSet.producer(), index));
    }
}
