package dev.dataflow.model.plan;

import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.model.spec.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The names under which a stream's steps keep their state in a checkpoint. A name is a digest of all that gives the
 * state its meaning, so it survives an edit of any other step, and of the step's own name and parallelism.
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
                String said = Json.write(Stream.of(pipeline.keyOf(step), pipeline.windowOf(step), Optional.of(step))
                        .flatMap(Optional::stream)
                        .map(part -> part.value(Object.class))
                        .toList());
                Map<String, String> params = new TreeMap<>(pipeline.params());
                params.keySet().removeIf(name -> !said.contains("$" + name));
                String key = Json.write(List.of(said, params, timeZone));
                do {
                    key = Digest.of(key).substring(0, LENGTH);
                } while (keys.containsValue(key));
                keys.put(step.name(), key);
            }
        }
        return keys;
    }
}
