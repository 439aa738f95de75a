package dev.dataflow.core.check;

import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Gives every step a name of its own. */
public final class StepNames {
    private StepNames() {}

    /** The name of a step that has none, from its operation and its position, counted from 0. */
    public static String byDefault(String operation, int index) {
        return operation + "-" + (index + 1);
    }

    /** Names differ by more than letter case, since SQL does not tell case apart. */
    static List<String> of(List<Step> steps) {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Step step : steps) {
            if (step.name() != null && !taken.add(step.name())) {
                throw PipelineCheck.refused(step.name(), "two steps have this name");
            }
        }
        List<String> names = new ArrayList<>();
        for (Step step : steps) {
            String name = step.name();
            if (name == null) {
                List<Operation> operations = Operation.of(step);
                name = byDefault(
                        operations.isEmpty() ? "step" : operations.get(0).toString(), names.size());
                while (!taken.add(name)) {
                    name += "_";
                }
            }
            names.add(name);
        }
        return names;
    }
}
