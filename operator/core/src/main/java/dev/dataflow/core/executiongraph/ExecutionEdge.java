package dev.dataflow.core.executiongraph;

/** A task's reading of a range of one result's partitions, both ends included. */
public record ExecutionEdge(IntermediateResultPartition first, IntermediateResultPartition last) {
    public int size() {
        return last.producer().index() - first.producer().index() + 1;
    }
}
