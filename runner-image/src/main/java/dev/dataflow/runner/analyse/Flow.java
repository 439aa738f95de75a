package dev.dataflow.runner.analyse;

import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.exchange.Spread;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Rows on their way to the next operator: what some operators give, and row-wise SQL that no operator runs yet.
 *
 * @param branches the operators whose rows these are; several after a union
 * @param spread what the user asked of the next edge, with keyBy or rebalance
 * @param tail row-wise SQL that the current step has added
 * @param columns the ids of the rows' columns, without those of {@code order}
 * @param order the order that the rows are meant to have. No operator but a sink or a limit sorts by it, so nothing
 *     relies on an operator or an exchange to keep rows in order.
 * @param probe a query with the same columns and no inputs, for finding types
 */
record Flow(List<Branch> branches, Spread spread, Wrap tail, List<String> columns, List<SortKey> order, String probe) {
    /** The rows of one operator, through SQL that runs in that operator's task. */
    record Branch(int operator, Wrap select) {}

    Flow {
        // Unions of unions double their branches without adding an operator.
        PlanLimits.check(0, branches.size());
    }

    static Flow of(int operator, List<String> columns, List<SortKey> order, String probe) {
        return new Flow(List.of(new Branch(operator, Wrap.NONE)), Spread.ANY, Wrap.NONE, columns, order, probe);
    }

    /** Every column that the rows carry. */
    List<String> carried() {
        return Stream.concat(columns.stream(), order.stream().map(SortKey::column))
                .distinct()
                .toList();
    }

    Flow filter(String predicate) {
        return then(from -> "SELECT * FROM " + from + " WHERE " + predicate, columns);
    }

    /** Keeps some columns, and adds computed ones, given by id. */
    Flow project(Collection<String> kept, Map<String, String> computed) {
        List<String> items =
                new ArrayList<>(Stream.concat(kept.stream(), order.stream().map(SortKey::column))
                        .distinct()
                        .map(Sql::name)
                        .toList());
        computed.forEach((id, expression) -> items.add(Sql.as(expression, id)));
        return then(
                from -> Sql.select(items, from),
                Stream.concat(kept.stream(), computed.keySet().stream())
                        .distinct()
                        .toList());
    }

    Flow keep(Collection<String> kept) {
        return project(kept, Map.of());
    }

    Flow orderedBy(List<SortKey> keys) {
        return new Flow(branches, spread, tail, columns, keys, probe);
    }

    /** The same rows, with the tail moved into each branch, so that it runs before any exchange. */
    Flow pushed() {
        List<Branch> longer = branches.stream()
                .map(branch -> new Branch(branch.operator(), branch.select().then(tail)))
                .toList();
        return new Flow(longer, spread, Wrap.NONE, columns, order, probe);
    }

    /** Asks for the next edge to be spread so. */
    Flow spreadAs(Spread wanted) {
        return new Flow(branches, wanted, tail, columns, order, probe);
    }

    /** Only these columns, cut before any exchange, with nothing of an earlier step in the probe. */
    Flow narrow(Map<String, String> typesById) {
        Flow kept = keep(Stream.concat(typesById.keySet().stream(), spread.keys().stream())
                        .toList())
                .pushed();
        List<Column> typed = kept.carried().stream()
                .map(id -> new Column(id, typesById.getOrDefault(id, "INTEGER")))
                .toList();
        return new Flow(kept.branches, spread, Wrap.NONE, kept.columns, order, Sql.empty(typed));
    }

    /** The rows through a SELECT that gives the same, in the end, however they are divided. */
    Flow then(Wrap select, List<String> nowColumns) {
        return new Flow(branches, spread, tail.then(select), nowColumns, order, select.around(probe));
    }
}
