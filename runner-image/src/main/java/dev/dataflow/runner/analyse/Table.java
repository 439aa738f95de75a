package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;

import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.exchange.Spread;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An item of a FROM clause: its rows, and how the query names their columns. */
record Table(Flow flow, Scope scope) {
    /** The same with new ids for the columns that another table has too, as when a step is joined with itself. */
    Table apartFrom(Table other, Operators operators) {
        Set<String> taken = Set.copyOf(other.flow.carried());
        if (flow.carried().stream().noneMatch(taken::contains)) {
            return this;
        }
        Map<String, String> renames = new LinkedHashMap<>();
        Map<String, String> copies = new LinkedHashMap<>();
        for (String id : flow.columns()) {
            renames.put(id, operators.newColumn());
            copies.put(requireNonNull(renames.get(id)), Sql.name(id));
        }
        return new Table(
                flow.spreadAs(Spread.ANY).orderedBy(List.of()).project(List.of(), copies), scope.renamed(renames));
    }
}
