package dev.dataflow.model.plan;

import dev.dataflow.model.spec.Operation;
import java.util.List;
import java.util.Optional;

/** Checked steps, each after those that it reads. */
public record Pipeline(List<PipelineStep> steps) {
    public PipelineStep step(String name) {
        return steps.stream()
                .filter(step -> step.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no step " + name));
    }

    public List<PipelineStep> readersOf(PipelineStep step) {
        return steps.stream()
                .filter(reader -> reader.inputs().contains(step.name()))
                .toList();
    }

    /** The keyBy whose keys are this step's groups. */
    public Optional<PipelineStep> keyOf(PipelineStep step) {
        return step.operation() == Operation.AGGREGATE
                ? Optional.of(step(step.inputs().get(0))).filter(input -> input.operation() == Operation.KEY_BY)
                : Optional.empty();
    }
}
