package dev.dataflow.core.check;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Step;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Names a job's steps, resolves what each reads, and refuses a graph that has no meaning. */
public final class PipelineCheck {
    private PipelineCheck() {}

    /**
     * Checks a spec whose fields are each within their limits.
     *
     * @throws DataflowException naming the step at fault
     */
    public static Pipeline check(JobSpec spec) {
        if (spec.timeZone() != null && !ZoneId.getAvailableZoneIds().contains(spec.timeZone())) {
            throw new DataflowException(
                    FailureCode.INVALID_JOB,
                    "timeZone " + spec.timeZone() + " is unknown; write it like UTC or Europe/Oslo");
        }
        Pipeline pipeline = new Pipeline(inputsFirst(resolve(spec.pipeline())));
        for (PipelineStep step : pipeline.steps()) {
            if (step.operation().role() != Operation.Role.SINK
                    && pipeline.readersOf(step).isEmpty()) {
                throw refused(step.name(), "its rows reach no write or take; add one, or remove the step");
            }
        }
        refuseUnusedKeys(pipeline);
        return pipeline;
    }

    private static Map<String, PipelineStep> resolve(List<Step> specs) {
        List<String> names = StepNames.of(specs);
        Map<String, PipelineStep> steps = new LinkedHashMap<>();
        for (int i = 0; i < specs.size(); i++) {
            String name = names.get(i);
            List<String> inputs = inputs(name, specs.get(i), i == 0 ? null : names.get(i - 1));
            steps.put(name, new PipelineStep(name, inputs, specs.get(i)));
        }
        for (PipelineStep step : steps.values()) {
            for (String name : step.inputs()) {
                PipelineStep input = steps.get(name);
                if (input == null) {
                    throw refused(
                            step.name(),
                            "it reads " + name + ", but no step has that name" + Nearest.hint(name, names));
                }
                if (input.operation().role() == Operation.Role.SINK) {
                    throw refused(
                            step.name(),
                            "it reads " + name + ", a " + input.operation()
                                    + ", which passes no rows on; name another step in 'from'");
                }
            }
        }
        return steps;
    }

    private static List<String> inputs(String name, Step spec, @Nullable String above) {
        List<Operation> operations = Operation.of(spec);
        if (operations.size() != 1) {
            List<Operation> shown = operations.isEmpty() ? List.of(Operation.values()) : operations;
            throw refused(
                    name,
                    (operations.isEmpty()
                                    ? "it has no operation; give it one of "
                                    : "a step has one operation, but it has ")
                            + shown.stream().map(Operation::toString).collect(joining(", ")));
        }
        Operation operation = operations.get(0);
        if (operation.role() == Operation.Role.SOURCE || operation == Operation.UNION) {
            if (spec.from() != null) {
                throw refused(name, operation + " takes no 'from'");
            }
            return requireNonNullElse(spec.union(), List.of());
        }
        String input = spec.from() == null ? above : spec.from();
        if (input == null) {
            throw refused(name, "it has no step above it to read; start with read or generate");
        }
        return List.of(input);
    }

    private static List<PipelineStep> inputsFirst(Map<String, PipelineStep> steps) {
        Map<String, PipelineStep> ordered = new LinkedHashMap<>();
        steps.keySet().forEach(name -> visit(name, steps, new ArrayList<>(), ordered));
        return List.copyOf(ordered.values());
    }

    private static void visit(
            String name, Map<String, PipelineStep> steps, List<String> path, Map<String, PipelineStep> ordered) {
        if (ordered.containsKey(name)) {
            return;
        }
        if (path.contains(name)) {
            String cycle = String.join(" reads ", path.subList(path.indexOf(name), path.size())) + " reads " + name;
            throw refused(name, "it is in a cycle: " + cycle);
        }
        PipelineStep step = requireNonNull(steps.get(name));
        path.add(name);
        step.inputs().forEach(input -> visit(input, steps, path, ordered));
        path.remove(path.size() - 1);
        ordered.put(name, step);
    }

    /** Someone who wrote keyBy above a sort or a limit means it per key, and must not get a global answer. */
    private static void refuseUnusedKeys(Pipeline pipeline) {
        Map<String, String> unusedKey = new HashMap<>();
        for (PipelineStep step : pipeline.steps()) {
            Optional<String> key = step.inputs().stream()
                    .map(unusedKey::get)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .filter(reaching -> pipeline.keyOf(step).isEmpty() && step.operation() != Operation.REBALANCE);
            if (step.operation() == Operation.KEY_BY) {
                unusedKey.put(step.name(), step.name());
            } else if (key.isPresent() && step.operation().role() == Operation.Role.ACROSS_ROWS) {
                throw refused(
                        step.name(),
                        "it would " + step.operation() + " across all the keys of step " + key.get()
                                + ", since a keyBy groups only the aggregate right after it. For a result per key, put"
                                + " the aggregate there or use a window function; otherwise remove the keyBy");
            } else if (key.isPresent()) {
                unusedKey.put(step.name(), key.get());
            }
        }
    }

    static DataflowException refused(String step, String why) {
        return new DataflowException(Failure.of(FailureCode.INVALID_JOB, why).inStep(step));
    }
}
