package dev.dataflow.core.executiongraph;

import dev.dataflow.core.jobgraph.JobVertex;
import dev.dataflow.model.plan.TaskId;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A JobVertex as its parallel tasks. */
public record ExecutionJobVertex(JobVertex jobVertex, List<IntermediateResult> inputs) {
    public ExecutionVertex task(int index) {
        return new ExecutionVertex(
                new TaskId(jobVertex.id(), index),
                inputs.stream().map(input -> input.edgeTo(index)).toList());
    }

    public Stream<ExecutionVertex> tasks() {
        return IntStream.range(0, jobVertex.parallelism()).mapToObj(this::task);
    }
}
