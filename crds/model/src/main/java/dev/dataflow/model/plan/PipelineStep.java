package dev.dataflow.model.plan;

import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Step;
import java.util.List;

/**
 * A checked step.
 *
 * @param name the user's, or one made from the operation and the position
 * @param inputs the names of the steps that it reads
 */
public record PipelineStep(String name, List<String> inputs, Step spec) {
    public Operation operation() {
        return Operation.of(spec).get(0);
    }

    /** The value of the step's operation. */
    public <T> T value(Class<T> type) {
        return type.cast(operation().valueIn(spec));
    }
}
