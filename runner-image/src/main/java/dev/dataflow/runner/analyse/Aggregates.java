package dev.dataflow.runner.analyse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Functions;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.exchange.Spread;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** GROUP BY and aggregate functions. Rows are reduced before the exchange if every function allows it. */
final class Aggregates {
    /** Functions that see their rows in order, which is that of a sort above them unless they name their own. */
    private static final Set<String> ORDER_SENSITIVE = Set.of(
            "first", "last", "any_value", "arbitrary", "list", "array_agg", "string_agg", "group_concat", "listagg");

    private final Operators operators;
    private final Database database;
    private final SqlTree trees;
    private @Nullable Windowed windowed;

    /** The aggregate of a stream's windows. */
    interface Windowed {
        /**
         * Computes it; or leaves that to an ordinary one, since all rows of each group come in one segment.
         *
         * @param splits by the columns that they give, if every function has one
         */
        Optional<Flow> compute(Flow rows, List<String> groups, Optional<Map<String, AggregateSplit>> splits);
    }

    /** Takes what the first aggregate over a stream is, if there may be one. */
    Aggregates(Operators operators, Database database, @Nullable Windowed windowed) {
        this.windowed = windowed;
        this.operators = operators;
        this.database = database;
        this.trees = new SqlTree(database);
    }

    /** Computes a SELECT's groups and aggregates, and leaves references to their columns in their places. */
    Flow read(Flow input, ObjectNode select, JsonNode sets) {
        List<ObjectNode> calls = SqlTree.objects(select).stream()
                .filter(node -> Functions.isAggregate(node, database))
                .toList();
        if (calls.isEmpty() && sets.isEmpty()) {
            return input;
        }
        List<String> keys = new ArrayList<>();
        for (JsonNode key : select.path("group_expressions")) {
            if (!SqlTree.is(key, "COLUMN_REF")) {
                throw new NotSpreadable("its plan groups by an expression");
            }
            keys.add(Scope.path(key).get(0));
        }
        Projection arguments = new Projection(operators, trees);
        keys.forEach(key -> arguments.add(SqlTree.column(key)));
        calls.forEach(call -> keepArguments(call, input.order(), arguments));
        Flow flow = arguments.of(operators.honourSpread(input).orderedBy(List.of()));
        return aggregate(flow, keys, calls, new GroupingSets(operators, trees, select, sets));
    }

    /** Keeps the columns that a call reads, so that only those are exchanged. */
    private static void keepArguments(ObjectNode call, List<SortKey> order, Projection arguments) {
        if (ORDER_SENSITIVE.contains(call.path("function_name").asText())
                && !call.path("distinct").asBoolean()
                && call.at("/order_bys/orders").isEmpty()) {
            Orders.write(order, call.withObjectProperty("order_bys").putArray("orders"));
        }
        Scope.idsIn(call).forEach(id -> arguments.add(SqlTree.column(id)));
    }

    private Flow aggregate(Flow flow, List<String> keys, List<ObjectNode> calls, GroupingSets sets) {
        Map<String, String> whole = new LinkedHashMap<>();
        Map<String, String> partial = new LinkedHashMap<>();
        List<String> merge = new ArrayList<>();
        Map<String, AggregateSplit> found = new LinkedHashMap<>();
        for (ObjectNode call : calls) {
            String id = operators.newColumn();
            whole.put(id, Sql.as(trees.print(call), id));
            AggregateSplit.of(call, Sql.name(id), flow.probe(), database).ifPresent(split -> {
                partial.put(id, Sql.as(split.partial(), id));
                merge.add(Sql.as(split.merge(), id));
                found.put(id, split);
            });
            Projection.replace(call, id);
        }
        boolean splits = partial.size() == calls.size();
        if (!sets.areUsed()) {
            List<String> groups = keys.stream().distinct().toList();
            Operators.Phases phases =
                    splits ? new Operators.Phases(groupBy(groups, partial.values()), groupBy(groups, merge)) : null;
            Supplier<Flow> ordinary = () -> add(flow, groups, whole.keySet(), groupBy(groups, whole.values()), phases);
            Windowed ofStream = windowed;
            if (ofStream == null || !operators.isUnbounded(flow)) {
                return ordinary.get();
            }
            windowed = null;
            return ofStream.compute(flow, groups, Optional.of(found).filter(all -> splits))
                    .orElseGet(() -> operators.flowing(ordinary.get(), 0));
        }
        if (!splits) {
            throw new NotSpreadable("it has grouping sets, and an aggregate function that needs all of a group's rows");
        }
        Flow reduced = sets.reduce(flow, keys, partial);
        List<String> groups =
                reduced.columns().stream().filter(id -> !whole.containsKey(id)).toList();
        return add(reduced, groups, whole.keySet(), groupBy(groups, merge), null);
    }

    private Flow add(
            Flow input, List<String> keys, Set<String> results, Wrap whole, Operators.@Nullable Phases phases) {
        return operators.apply(
                input,
                new Operators.Primitive(Outline.Kind.AGGREGATE, Spread.by(keys), whole, phases),
                Stream.concat(keys.stream(), results.stream()).toList(),
                List.of());
    }

    static Wrap groupBy(List<String> keys, Collection<String> calls) {
        List<String> items =
                Stream.concat(keys.stream().map(Sql::name), calls.stream()).toList();
        return from -> Sql.select(items, from) + " GROUP BY " + (keys.isEmpty() ? "()" : Sql.names(keys));
    }
}
