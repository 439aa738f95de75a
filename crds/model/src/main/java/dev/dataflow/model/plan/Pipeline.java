package dev.dataflow.model.plan;

import dev.dataflow.model.spec.Operation;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Checked steps, each after those that it reads.
 *
 * @param params the values of {@code $name} in SQL and of <code>${name}</code> in paths
 */
public record Pipeline(List<PipelineStep> steps, Map<String, String> params) {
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

    /** The window whose windows an aggregate groups by. */
    public Optional<PipelineStep> windowOf(PipelineStep step) {
        return step.operation() == Operation.AGGREGATE ? inputIf(Operation.WINDOW, step) : Optional.empty();
    }

    /** The keyBy whose keys are this step's groups. */
    public Optional<PipelineStep> keyOf(PipelineStep step) {
        return switch (step.operation()) {
            case AGGREGATE, WINDOW, DISTINCT ->
                inputIf(Operation.KEY_BY, windowOf(step).orElse(step));
            default -> Optional.empty();
        };
    }

    private Optional<PipelineStep> inputIf(Operation operation, PipelineStep step) {
        return Optional.of(step(step.inputs().get(0))).filter(input -> input.operation() == operation);
    }
}
