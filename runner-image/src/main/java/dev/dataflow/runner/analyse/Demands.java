package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.spec.Operation;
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

/** The backward pass: from the sinks up, what each step's readers need of it, and its plan for just that. */
final class Demands {
    private final Map<String, BoundStep> steps;
    private final Map<String, BitSet> columns = new HashMap<>();
    private final Map<String, Export> exports = new HashMap<>();
    private final Set<String> writtenInOrder = new HashSet<>();

    Demands(Map<String, BoundStep> steps, Database database) {
        this.steps = steps;
        List<BoundStep> readersFirst = new ArrayList<>(steps.values());
        Collections.reverse(readersFirst);
        for (BoundStep step : readersFirst) {
            if (step.step().operation().role() == Operation.Role.SINK) {
                columns.put(step.name(), Export.all(step.columns().size()));
            }
            if (isRead(step)) {
                Binder.inStep(step.name(), () -> reads(step, database))
                        .forEach((input, needed) -> columns.computeIfAbsent(input, name -> new BitSet())
                                .or(needed));
            }
            Operation operation = step.step().operation();
            if (operation == Operation.WRITE
                    || (operation.role() == Operation.Role.ROW_WISE && isWrittenInOrder(step))) {
                writtenInOrder.addAll(step.inputs());
            }
        }
    }

    /** Whether any sink needs the step's rows. A keyBy that an aggregate uses up is not read itself. */
    boolean isRead(BoundStep step) {
        return columns.containsKey(step.name());
    }

    /** The positions of the step's columns that its readers need. */
    BitSet columns(BoundStep step) {
        return requireNonNull(columns.get(step.name()));
    }

    Export export(BoundStep step) {
        return requireNonNull(exports.get(step.name()));
    }

    /** Whether a write keeps the order of the step's rows, so that all of them must be sorted and not only the first. */
    boolean isWrittenInOrder(BoundStep step) {
        return writtenInOrder.contains(step.name());
    }

    private Map<String, BitSet> reads(BoundStep step, Database database) {
        BitSet needed = (BitSet) columns(step).clone();
        if (step.sql() != null) {
            if (step.step().operation() == Operation.KEY_BY) {
                needed.set(step.columns().size(), database.describe(step.sql()).size());
            }
            Export export = Export.of(step, needed, steps, database);
            exports.put(step.name(), export);
            return export.reads();
        }
        Map<String, BitSet> reads = new HashMap<>();
        for (String input : step.inputs()) {
            List<Column> offered = requireNonNull(steps.get(input)).columns();
            reads.put(
                    input,
                    Columns.positions(step.columns(), needed, offered).values().stream()
                            .collect(BitSet::new, BitSet::set, BitSet::or));
        }
        return reads;
    }
}
