package dev.dataflow.runner.analyse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.step.BoundStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Reads an exported plan into primitives. Such a plan is regular SQL: each SELECT does one thing or a few, every
 * column is qualified, and every cast and collation is explicit.
 */
final class PlanReader {
    private final Operators operators;
    private final SqlTree trees;
    private final Aggregates aggregates;
    private final Function<String, Rows> inputs;

    /**
     * A relation.
     *
     * @param ids by position; a column that nothing needs is absent
     */
    record Rows(Flow flow, Map<Integer, String> ids) {}

    /** Takes a function that gives a step's rows, cut down to the columns that the plan reads. */
    PlanReader(Operators operators, Database database, Function<String, Rows> inputs) {
        this.operators = operators;
        this.trees = new SqlTree(database);
        this.aggregates = new Aggregates(operators, database);
        this.inputs = inputs;
    }

    /**
     * Reads a query node.
     *
     * @throws NotSpreadable if any part of it has an unknown shape
     */
    Rows query(JsonNode node) {
        refuseUnknownClauses(node);
        JsonNode table = node.path("from_table");
        Rows from = table(table);
        Scope scope = Scope.of(table, from.ids());
        Flow flow = from.flow();
        if (node.hasNonNull("where_clause")) {
            flow = flow.filter(trees.print(scope.resolve(node.get("where_clause"))));
        }
        ObjectNode select =
                scope.resolve(node.<ObjectNode>deepCopy().retain("select_list", "modifiers", "group_expressions"));
        flow = aggregates.read(flow, select, !node.path("group_sets").isEmpty());
        flow = Windows.read(flow, select, operators, trees);
        return project(flow, select);
    }

    private static void refuseUnknownClauses(JsonNode node) {
        if (!node.path("type").asText().equals("SELECT_NODE")) {
            throw new NotSpreadable("it has a set operation");
        }
        if (!node.at("/cte_map/map").isEmpty()) {
            throw new NotSpreadable("it has a correlated subquery or a common table expression");
        }
        if (node.path("group_sets").size() > 1) {
            throw new NotSpreadable("it has grouping sets");
        }
        for (String clause : List.of("having", "qualify", "sample")) {
            if (node.hasNonNull(clause) || node.path("from_table").hasNonNull(clause)) {
                throw new NotSpreadable("its plan has a " + clause.toUpperCase(Locale.ROOT) + " clause");
            }
        }
    }

    private Rows table(JsonNode table) {
        return switch (table.path("type").asText()) {
            case "BASE_TABLE" ->
                inputs.apply(BoundStep.stepOf(table.path("table_name").asText()).orElseThrow());
            case "SUBQUERY" -> query(table.at("/subquery/node"));
            case "JOIN" -> throw new NotSpreadable("it has a subquery or a join");
            default -> throw new NotSpreadable("its rows do not depend on its input");
        };
    }

    /** The select list and then the modifiers, whose expressions see the same columns as it does. */
    private Rows project(Flow input, ObjectNode select) {
        Projection projection = new Projection(operators, trees);
        Flow flow = keepListOrder(input, select.path("select_list"), projection);
        Map<Integer, String> ids = new TreeMap<>();
        select.path("select_list").forEach(item -> ids.put(ids.size(), projection.add(item)));
        List<SortKey> order = new ArrayList<>(flow.order());
        JsonNode limit = null;
        for (JsonNode modifier : select.path("modifiers")) {
            switch (modifier.path("type").asText()) {
                case "ORDER_MODIFIER" -> order = Orders.read(modifier.path("orders"), projection::add);
                case "LIMIT_MODIFIER" -> limit = modifier;
                default -> throw new NotSpreadable("its plan has a DISTINCT or a percentage as a limit");
            }
        }
        flow = projection.of(flow.orderedBy(input.order())).orderedBy(order).keep(ids.values());
        if (limit != null) {
            Operators.Primitive top = Limiting.of(
                    flow.order(), count(limit.path("limit"), Long.MAX_VALUE), count(limit.path("offset"), 0));
            flow = operators.apply(flow, top, flow.columns(), flow.order());
        }
        return new Rows(flow, ids);
    }

    /** The rows that unnest makes of a sorted row follow each other in their list's order. */
    private Flow keepListOrder(Flow flow, JsonNode selectList, Projection projection) {
        if (flow.order().isEmpty()) {
            return flow;
        }
        Projection lists = new Projection(operators, trees);
        List<SortKey> order = new ArrayList<>(flow.order());
        for (ObjectNode call : SqlTree.objects(selectList)) {
            if (call.path("function_name").asText().equals("unnest")) {
                String list = Sql.name(lists.extract(call.at("/arguments/0/expression")));
                order.add(new SortKey(projection.add("unnest(range(len(" + list + ")))"), false, false));
            }
        }
        return lists.after(flow).orderedBy(order);
    }

    private static long count(JsonNode expression, long unset) {
        if (expression.isNull() || expression.isMissingNode()) {
            return unset;
        }
        JsonNode literal = (SqlTree.is(expression, "CAST") ? expression.path("child") : expression).path("literal");
        if (!literal.path("kind").asText().equals("INTEGER")) {
            throw new NotSpreadable("its limit is computed");
        }
        return Long.parseLong(literal.path("text").asText());
    }
}
