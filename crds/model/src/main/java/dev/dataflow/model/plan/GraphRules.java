package dev.dataflow.model.plan;

import dev.dataflow.model.spec.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a graph of steps must be like to have a meaning. The operator applies these rules at once, and the plan task
 * again when it has found out what the {@code sql} steps read.
 */
public final class GraphRules {
    private GraphRules() {}

    /**
     * Orders steps whose inputs all exist.
     *
     * @param complete whether the inputs of all steps are known
     * @throws DataflowException naming the step at fault
     */
    public static Pipeline check(List<PipelineStep> written, Map<String, String> params, boolean complete) {
        Pipeline unordered = new Pipeline(written, params);
        Map<String, PipelineStep> ordered = new LinkedHashMap<>();
        written.forEach(step -> visit(step, unordered, new ArrayList<>(), ordered));
        Pipeline pipeline = new Pipeline(List.copyOf(ordered.values()), params);
        pipeline.steps().forEach(step -> checkReaders(step, pipeline.readersOf(step)));
        for (PipelineStep step : pipeline.steps()) {
            if (complete
                    && step.operation().role() != Operation.Role.SINK
                    && pipeline.readersOf(step).isEmpty()) {
                throw step.refused("its rows reach no write or take; add one, or remove the step");
            }
        }
        refuseUnusedKeys(pipeline);
        return pipeline;
    }

    private static void visit(PipelineStep step, Pipeline all, List<String> path, Map<String, PipelineStep> ordered) {
        String name = step.name();
        if (ordered.containsKey(name)) {
            return;
        }
        if (path.contains(name)) {
            throw step.refused("it is in a cycle: "
                    + String.join(" reads ", path.subList(path.indexOf(name), path.size())) + " reads " + name);
        }
        path.add(name);
        step.inputs().forEach(input -> visit(all.step(input), all, path, ordered));
        path.remove(path.size() - 1);
        ordered.put(name, step);
    }

    private static void checkReaders(PipelineStep step, List<PipelineStep> readers) {
        for (PipelineStep reader : readers) {
            if (step.operation().role() == Operation.Role.SINK) {
                throw reader.refused("it reads " + step.name() + ", a " + step.operation()
                        + ", which passes no rows on; name another step in 'from'");
            }
            if (step.operation() == Operation.WINDOW && reader.operation() != Operation.AGGREGATE) {
                throw reader.refused("it reads " + step.name() + ", a window, which only an aggregate can");
            }
        }
    }

    /** Someone who wrote keyBy above a sort or a limit means it per key, and must not get a global answer. */
    private static void refuseUnusedKeys(Pipeline pipeline) {
        Map<String, String> unusedKey = new HashMap<>();
        for (PipelineStep step : pipeline.steps()) {
            Operation operation = step.operation();
            boolean endsKey =
                    pipeline.keyOf(step).isPresent() || operation == Operation.REBALANCE || operation == Operation.SQL;
            Optional<String> key = step.inputs().stream()
                    .map(unusedKey::get)
                    .filter(name -> name != null && !endsKey)
                    .findFirst();
            if (operation == Operation.KEY_BY) {
                unusedKey.put(step.name(), step.name());
            } else if (key.isPresent() && operation.role() == Operation.Role.ACROSS_ROWS) {
                throw step.refused("it would " + operation + " across all the keys of step " + key.get()
                        + ", since a keyBy groups only the step right after it. For a result per key, put an aggregate or"
                        + " a distinct there, or use a window function; otherwise remove the keyBy");
            } else {
                key.ifPresent(name -> unusedKey.put(step.name(), name));
            }
        }
    }
}
