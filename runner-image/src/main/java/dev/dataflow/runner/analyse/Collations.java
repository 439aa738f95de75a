package dev.dataflow.runner.analyse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Functions;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.step.BoundStep;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A collation is part of a column's type, but no exchange carries it. An exported plan spells it out in comparisons,
 * keys and sorts. It does not for the arguments of aggregate and window functions, for INTERSECT and EXCEPT, or in the
 * joins that a correlated subquery becomes.
 */
final class Collations {
    private final Database database;
    private final SqlTree trees;

    Collations(Database database) {
        this.database = database;
        this.trees = new SqlTree(database);
    }

    /** The collation C, which an export puts on plain text that it sorts, compares bytes as no collation does. */
    static boolean occurIn(JsonNode tree) {
        return SqlTree.objects(tree).stream()
                .anyMatch(node -> SqlTree.is(node, "COLLATE")
                        && !node.path("collation").asText().equalsIgnoreCase("C"));
    }

    /** An expression in the type of a model. */
    static String like(String expression, String model) {
        return "cast_to_type(" + expression + ", " + model + ")";
    }

    /** For each column of a table or subquery that has a collation, by position, a NULL of its exact type. */
    Map<Integer, String> models(String from) {
        Map<Integer, String> models = new TreeMap<>();
        try {
            JsonNode items = Export.plan("SELECT * FROM " + from + " WHERE false", database)
                    .path("select_list");
            for (int position = 0; position < items.size(); position++) {
                if (occurIn(items.get(position))) {
                    models.put(position, trees.print(items.get(position)));
                }
            }
        } catch (QueryException | DataflowException notExported) {
            return Map.of();
        }
        return models;
    }

    /**
     * A copy of an exported plan that does not rely on its columns to have collations.
     *
     * @throws NotSpreadable if there is none
     */
    JsonNode spelledOut(JsonNode exported) {
        JsonNode plan = exported.deepCopy();
        List<ObjectNode> nodes = SqlTree.objects(plan);
        boolean unsafe = nodes.stream()
                .anyMatch(node -> !node.at("/cte_map/map").isEmpty()
                        || joinsLikeASubquery(node)
                        || node.path("setop_type").asText().matches("INTERSECT|EXCEPT"));
        if ((!unsafe && nodes.stream().noneMatch(this::isCall))
                || !(occurIn(plan) || nodes.stream().anyMatch(this::scansCollations))) {
            return plan;
        }
        if (unsafe) {
            throw new NotSpreadable(
                    "it has a collation, and a subquery, a join that matches NULLs, an INTERSECT or an EXCEPT");
        }
        nodes.stream().filter(node -> node.has("select_list")).forEach(this::spellOutArguments);
        return plan;
    }

    /** The results of a correlated subquery are joined back to their rows so that NULLs match. */
    private static boolean joinsLikeASubquery(JsonNode node) {
        return Condition.conjuncts(node.path("condition")).stream()
                .anyMatch(part -> part.path("type").asText().equals("COMPARE_NOT_DISTINCT_FROM"));
    }

    private boolean isCall(JsonNode node) {
        return SqlTree.is(node, "WINDOW") || Functions.isAggregate(node, database);
    }

    private boolean scansCollations(JsonNode node) {
        String table = node.path("table_name").asText();
        return BoundStep.stepOf(table).isPresent() && !models(Sql.name(table)).isEmpty();
    }

    private void spellOutArguments(ObjectNode select) {
        List<ObjectNode> columns = SqlTree.objects(select.path("select_list")).stream()
                .filter(this::isCall)
                .flatMap(call -> SqlTree.objects(call).stream())
                .filter(node ->
                        SqlTree.is(node, "COLUMN_REF") && Scope.path(node).size() > 1)
                .toList();
        if (columns.isEmpty()) {
            return;
        }
        ObjectNode query = SqlTree.selectAll(select.path("from_table"));
        query.putArray("select_list").addAll(columns);
        models("(" + trees.printQuery(query) + ")").forEach((position, model) -> {
            ObjectNode column = columns.get(position);
            JsonNode typed = trees.parse("SELECT " + like(trees.print(column), model));
            column.removeAll().setAll((ObjectNode) typed.at("/select_list/0"));
        });
    }
}
