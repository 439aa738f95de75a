package dev.dataflow.runner.analyse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.step.BoundStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads an exported plan into primitives. Such a plan is regular SQL: each SELECT does one thing or a few, every
 * column is qualified, subqueries have become joins, and every cast is explicit.
 */
final class PlanReader {
    private final Operators operators;
    private final Database database;
    private final SqlTree trees;
    private final Aggregates aggregates;
    private final Joins joins;
    private final Function<String, Rows> inputs;
    private final Map<String, Rows> commonTables = new HashMap<>();

    /**
     * A relation.
     *
     * @param ids by position; a column that nothing needs is absent
     */
    record Rows(Flow flow, Map<Integer, String> ids) {
        Rows with(Flow changed) {
            return new Rows(changed, ids);
        }
    }

    /** Takes a function that gives a step's rows, cut down to the columns that the plan reads. */
    PlanReader(
            Operators operators,
            Database database,
            Joins joins,
            Function<String, Rows> inputs,
            Aggregates.@Nullable Windowed windowed) {
        this.operators = operators;
        this.database = database;
        this.trees = new SqlTree(database);
        this.aggregates = new Aggregates(operators, database, windowed);
        this.joins = joins;
        this.inputs = inputs;
    }

    /**
     * Reads a query node.
     *
     * @throws NotSpreadable if any part of it has an unknown shape
     */
    Rows query(JsonNode plan) {
        return read(new Collations(database).spelledOut(plan));
    }

    private Rows read(JsonNode node) {
        if (SqlTree.objects(node).stream().noneMatch(this::readsRows)) {
            return constant(node);
        }
        for (JsonNode common : node.at("/cte_map/map")) {
            Rows rows = read(common.at("/value/query_node"));
            commonTables.put(common.path("key").asText(), rows.with(operators.share(rows.flow())));
        }
        String type = node.path("type").asText();
        if (type.equals("SET_OPERATION_NODE") && node.path("modifiers").isEmpty()) {
            return SetOperations.read(
                    node,
                    SqlTree.list(node.path("children")).stream().map(this::read).toList(),
                    operators);
        }
        if (!type.equals("SELECT_NODE")) {
            throw new NotSpreadable(type.contains("RECURSIVE") ? "it is recursive" : "its plan has a " + type);
        }
        refuseUnknownClauses(node);
        ObjectNode clauses = JsonNodeFactory.instance.objectNode();
        Stream.of("select_list", "modifiers", "group_expressions", "where_clause")
                .forEach(clause -> clauses.set(clause, node.get(clause)));
        Table from = table(node.path("from_table"), Scope.referencedIn(clauses));
        ObjectNode select = from.scope().resolve(clauses);
        JsonNode where = select.remove("where_clause");
        Flow flow = where.isObject() ? from.flow().filter(trees.print(where)) : from.flow();
        flow = aggregates.read(flow, select, node.path("group_sets"));
        flow = Windows.read(flow, select, operators, trees);
        return project(flow, select);
    }

    private boolean readsRows(JsonNode node) {
        String table = node.path("table_name").asText();
        return BoundStep.stepOf(table).isPresent() || commonTables.containsKey(table);
    }

    /** A query that reads no step, such as a VALUES list, runs as it is in one task. */
    private Rows constant(JsonNode node) {
        String sql = trees.printQuery(node);
        Map<Integer, String> ids = new TreeMap<>();
        try {
            database.describe(sql).forEach(column -> ids.put(ids.size(), operators.newColumn()));
        } catch (QueryException correlated) {
            throw new NotSpreadable("it has a lateral subquery");
        }
        List<String> columns = List.copyOf(ids.values());
        boolean ordered = SqlTree.objects(node).stream()
                .anyMatch(part -> !part.path("orders").isEmpty());
        List<SortKey> order = ordered ? List.of(new SortKey(operators.newColumn(), false, false)) : List.of();
        String select = "SELECT *"
                + (ordered ? ", " + Sql.as("row_number() OVER ()", order.get(0).column()) : "") + " FROM (" + sql
                + ") AS constant(" + Sql.names(columns) + ")";
        return new Rows(
                Flow.of(
                        operators.addLeaf(Outline.Kind.SELECT, none -> select, new Body.Query(), 0),
                        columns,
                        order,
                        select),
                ids);
    }

    private static void refuseUnknownClauses(JsonNode node) {
        for (String clause : List.of("having", "qualify", "sample")) {
            if (node.hasNonNull(clause)) {
                throw new NotSpreadable("its plan has a " + clause.toUpperCase(Locale.ROOT) + " clause");
            }
        }
    }

    /** Takes the names that the query around the table uses. */
    private Table table(JsonNode table, Set<List<String>> needed) {
        if (table.hasNonNull("sample")) {
            throw new NotSpreadable("its plan has a SAMPLE clause");
        }
        String name = table.path("table_name").asText();
        Rows rows = switch (table.path("type").asText()) {
            case "BASE_TABLE" -> BoundStep.stepOf(name).map(inputs).orElseGet(() -> commonTable(name));
            case "SUBQUERY" -> read(table.at("/subquery/node"));
            case "JOIN" -> null;
            default -> constant(SqlTree.selectAll(table));
        };
        if (rows != null) {
            return new Table(rows.flow(), Scope.of(table, rows.ids()));
        }
        Set<List<String>> inside = new HashSet<>(needed);
        inside.addAll(Scope.referencedIn(table.path("condition")));
        JsonNode right = table.path("right");
        if (right.at("/function/function_name").asText().equals("unnest")
                && !table.hasNonNull("condition")
                && Scope.paths(right).size() == 1) {
            inside.addAll(Scope.referencedIn(right));
            return unnest(table(table.path("left"), inside), right);
        }
        return joins.join(table, table(table.path("left"), inside), table(right, inside), needed);
    }

    private Rows commonTable(String name) {
        return Optional.ofNullable(commonTables.get(name)).orElseThrow(() -> new NotSpreadable("it is recursive"));
    }

    /** A lateral unnest is row-wise. */
    private Table unnest(Table left, JsonNode function) {
        Projection projection = new Projection(operators, trees);
        String id = projection.add(
                "unnest(" + trees.print(left.scope().resolve(function.at("/function/arguments/0/expression"))) + ")");
        return new Table(projection.after(left.flow()), left.scope().and(Scope.of(function, Map.of(0, id))));
    }

    /** The select list and then the modifiers, whose expressions see the same columns as it does. */
    private Rows project(Flow input, ObjectNode select) {
        Projection projection = new Projection(operators, trees);
        Flow flow = keepListOrder(input, select.path("select_list"), projection);
        Map<Integer, String> ids = new TreeMap<>();
        select.path("select_list").forEach(item -> ids.put(ids.size(), projection.add(item)));
        List<SortKey> order = flow.order();
        List<String> distinct = new ArrayList<>();
        JsonNode limit = null;
        for (JsonNode modifier : select.path("modifiers")) {
            switch (modifier.path("type").asText()) {
                case "ORDER_MODIFIER" -> order = Orders.read(modifier.path("orders"), projection::add);
                case "LIMIT_MODIFIER" -> limit = modifier;
                case "DISTINCT_MODIFIER" -> {
                    modifier.path("distinct_on_targets").forEach(key -> distinct.add(projection.add(key)));
                    distinct.addAll(distinct.isEmpty() ? ids.values() : List.of());
                }
                default -> throw new NotSpreadable("its limit is a percentage");
            }
        }
        flow = projection.of(flow.orderedBy(input.order())).orderedBy(order);
        if (!distinct.isEmpty()) {
            flow = operators.apply(flow, Limiting.firstOfEach(distinct, order), flow.columns(), order);
        }
        flow = flow.keep(ids.values());
        if (limit != null) {
            Operators.Primitive top =
                    Limiting.of(order, count(limit.path("limit"), Long.MAX_VALUE), count(limit.path("offset"), 0));
            flow = operators.apply(flow, top, flow.columns(), order);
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
