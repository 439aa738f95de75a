package dev.dataflow.model.plan;

import dev.dataflow.model.spec.Operation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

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

    /** A step and all that it reads, however indirectly, the nearest first. A sql step whose tables are not known yet counts as reading the step above it. */
    public List<PipelineStep> upTo(PipelineStep step) {
        Set<String> reached = new LinkedHashSet<>();
        Deque<PipelineStep> open = new ArrayDeque<>(List.of(step));
        while (!open.isEmpty()) {
            PipelineStep next = open.remove();
            if (reached.add(next.name())) {
                (next.inputs().isEmpty() ? Stream.ofNullable(next.above()) : next.inputs().stream())
                        .map(this::step)
                        .forEach(open::add);
            }
        }
        return reached.stream().map(this::step).toList();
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
