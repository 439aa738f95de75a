package dev.dataflow.model.plan;

import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.model.spec.Step;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The names under which a stream's steps keep their state in a checkpoint. A name is a digest of all that gives the
 * state its meaning, so it survives an edit of any other step, and of the step's own name and parallelism. Steps that
 * say the same are told apart by all that is above them, and never by their order.
 */
public final class StateKeys {
    private static final int LENGTH = 16;

    private StateKeys() {}

    /** Whether a step keeps state if a stream reaches it: a windowed aggregate, or a distinct with {@code within}. */
    public static boolean isKeptBy(PipelineStep step, Pipeline pipeline) {
        Step.Distinct distinct = step.spec().distinct();
        return pipeline.windowOf(step).isPresent() || (distinct != null && distinct.within() != null);
    }

    /** By the names of such steps. */
    public static Map<String, String> of(Pipeline pipeline, String timeZone) {
        Map<String, String> keys = new LinkedHashMap<>();
        for (PipelineStep step : pipeline.steps()) {
            if (isKeptBy(step, pipeline)) {
                Stream<PipelineStep> parts = Stream.of(pipeline.keyOf(step), pipeline.windowOf(step), Optional.of(step))
                        .flatMap(Optional::stream);
                keys.put(step.name(), digest(List.of(said(parts, pipeline), timeZone)));
            }
        }
        tellApart(keys, name -> said(pipeline.upTo(pipeline.step(name)).stream(), pipeline));
        tellApart(keys, name -> name);
        return keys;
    }

    private static void tellApart(Map<String, String> keys, UnaryOperator<String> by) {
        List<String> all = List.copyOf(keys.values());
        keys.replaceAll(
                (name, key) -> Collections.frequency(all, key) == 1 ? key : digest(List.of(key, by.apply(name))));
    }

    /** The values of some steps, with the params that they use. */
    private static String said(Stream<PipelineStep> steps, Pipeline pipeline) {
        String said = Json.write(steps.map(step -> step.value(Object.class)).toList());
        Map<String, String> params = new TreeMap<>(pipeline.params());
        params.keySet().removeIf(name -> !said.contains("$" + name));
        return said + Json.write(params);
    }

    private static String digest(List<String> parts) {
        return Digest.of(Json.write(parts)).substring(0, LENGTH);
    }
}
