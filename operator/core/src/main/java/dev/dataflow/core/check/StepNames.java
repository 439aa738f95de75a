package dev.dataflow.core.check;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gives every step a name of its own. */
public final class StepNames {
    private StepNames() {}

    /** The name of a step that has none, from its operation and its position, counted from 0. */
    public static String byDefault(@Nullable Object operation, int index) {
        return (operation == null ? "step" : operation) + "-" + (index + 1);
    }

    /** Names differ by more than letter case, since SQL does not tell case apart. */
    static List<String> of(List<Step> steps) {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Step step : steps) {
            if (step.name() != null && !taken.add(step.name())) {
                throw new DataflowException(Failure.of(FailureCode.INVALID_JOB, "two steps have this name")
                        .inStep(step.name()));
            }
        }
        List<String> names = new ArrayList<>();
        for (Step step : steps) {
            String name = step.name();
            if (name == null) {
                List<Operation> operations = Operation.of(step);
                name = byDefault(operations.isEmpty() ? null : operations.get(0), names.size());
                while (!taken.add(name)) {
                    name += "_";
                }
            }
            names.add(name);
        }
        return names;
    }
}
