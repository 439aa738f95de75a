package dev.dataflow.model.plan;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A checked step.
 *
 * @param name the user's, or one made from the operation and the position
 * @param inputs the names of the steps that it reads. Only the runner can tell those of a {@code sql} step; until it
 *     has, there are none.
 * @param above for a {@code sql} step, the step that is its table "input"
 */
public record PipelineStep(
        String name, List<String> inputs, @Nullable String above, Step spec) {
    public Operation operation() {
        return Operation.of(spec).get(0);
    }

    /** The value of the step's operation. */
    public <T> T value(Class<T> type) {
        return type.cast(operation().valueIn(spec));
    }

    public DataflowException refused(String why) {
        return new DataflowException(Failure.of(FailureCode.INVALID_JOB, why).inStep(name));
    }
}
