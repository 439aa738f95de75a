package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Step;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.step.Binder;
import dev.dataflow.runner.step.BoundStep;
import dev.dataflow.runner.step.Columns;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The backward pass: from the sinks up, what each step's readers need of it, and its plan for just that. */
final class Demands {
    private static final Pattern DISTINCT_ON = Pattern.compile("(?i)DISTINCT\\s+ON");

    private final Map<String, BoundStep> steps;
    private final Map<String, Demand> demands = new HashMap<>();
    private final Map<String, Export> exports = new HashMap<>();
    private final Set<String> writtenInOrder = new HashSet<>();

    Demands(Map<String, BoundStep> steps, Database database) {
        this.steps = steps;
        List<BoundStep> readersFirst = new ArrayList<>(steps.values());
        Collections.reverse(readersFirst);
        for (BoundStep step : readersFirst) {
            Operation operation = step.operation();
            // An assert checks every row, and a cache stores all, whatever their readers want of them.
            if (operation.role() == Operation.Role.SINK
                    || operation == Operation.ASSERT
                    || (CachedSteps.stores(step) && isRead(step))) {
                demands.put(step.name(), Demand.all(step));
            }
            // So does a stream's state, which an edit below it must leave valid, and whose late rows are kept whole.
            if (keepsState(step) && isRead(step)) {
                BitSet all = Demand.all(step).columns();
                all.clear(all.length() - (operation == Operation.WINDOW ? 2 : 0), all.length());
                demands.put(step.name(), new Demand(all, List.of()));
            }
            if (isRead(step)) {
                Binder.inStep(step.name(), () -> reads(step, database))
                        .forEach((input, demand) -> demands.merge(input, demand, Demand::and));
            }
            if (operation == Operation.WRITE
                    || (operation.role() == Operation.Role.ROW_WISE && isWrittenInOrder(step))) {
                writtenInOrder.addAll(step.inputs());
            }
        }
    }

    /** Whether any sink needs the step's rows. A keyBy that an aggregate uses up is not read itself. */
    boolean isRead(BoundStep step) {
        return demands.containsKey(step.name());
    }

    /** Whether it is a window on a stream, the aggregate of that, or a distinct that forgets. */
    boolean keepsState(BoundStep step) {
        boolean remembers = switch (step.operation()) {
            case WINDOW -> true;
            case AGGREGATE ->
                step.inputs().stream()
                        .anyMatch(input -> requireNonNull(steps.get(input)).operation() == Operation.WINDOW);
            case DISTINCT -> step.step().value(Step.Distinct.class).within() != null;
            default -> false;
        };
        return remembers && step.isUnbounded(steps);
    }

    Demand of(BoundStep step) {
        return requireNonNull(demands.get(step.name()));
    }

    Export export(BoundStep step) {
        return requireNonNull(exports.get(step.name()));
    }

    /** Whether a write keeps the order of the step's rows, so that all of them must be sorted and not only the first. */
    boolean isWrittenInOrder(BoundStep step) {
        return writtenInOrder.contains(step.name());
    }

    private Map<String, Demand> reads(BoundStep step, Database database) {
        Demand demand = of(step);
        if (step.sql() != null) {
            BitSet columns = (BitSet) demand.columns().clone();
            if (step.operation() == Operation.KEY_BY || (step.operation() == Operation.DISTINCT && keepsState(step))) {
                columns.set(step.columns().size(), database.describe(step.sql()).size());
            }
            // DuckDB would filter before it picks each key's row, since it does not know of a sort above the step.
            boolean picksRows = DISTINCT_ON.matcher(step.sql()).find();
            Export export =
                    Export.of(step, new Demand(columns, picksRows ? List.of() : demand.conditions()), steps, database);
            exports.put(step.name(), export);
            return export.reads();
        }
        Map<String, Demand> reads = new HashMap<>();
        for (String input : step.inputs()) {
            List<Column> offered = requireNonNull(steps.get(input)).columns();
            Map<Integer, Integer> positions = Columns.positions(step.columns(), demand.columns(), offered);
            boolean alike = positions.entrySet().stream()
                    .allMatch(column -> step.columns()
                            .get(column.getKey())
                            .type()
                            .equals(offered.get(column.getValue()).type()));
            List<Condition> conditions = demand.conditions().stream()
                    .filter(condition -> alike)
                    .map(condition ->
                            new Condition(condition.over(position -> String.valueOf(positions.get(position)))))
                    .toList();
            reads.put(
                    input,
                    new Demand(positions.values().stream().collect(BitSet::new, BitSet::set, BitSet::or), conditions));
        }
        return reads;
    }
}
