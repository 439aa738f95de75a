package dev.dataflow.runner.analyse;

import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.step.BoundStep;
import java.util.BitSet;
import java.util.List;

/**
 * What is needed of a step's rows.
 *
 * @param columns by position
 * @param conditions that a row must meet to be of any use. They are copies: the reader still applies its own.
 */
record Demand(BitSet columns, List<Condition> conditions) {
    static Demand all(BoundStep step) {
        BitSet all = new BitSet();
        all.set(0, step.columns().size());
        return new Demand(all, List.of());
    }

    /** What two readers need together. */
    Demand and(Demand other) {
        BitSet both = (BitSet) columns.clone();
        both.or(other.columns);
        return new Demand(both, List.of());
    }

    /** A WHERE clause with the conditions that are safe to apply early, over the columns' names. */
    String where(List<Column> names, SqlTree trees) {
        List<String> parts = conditions.stream()
                .filter(Condition::isHarmless)
                .map(condition -> condition.sql(names, trees))
                .toList();
        return parts.isEmpty() ? "" : " WHERE " + String.join(" AND ", parts);
    }
}
