package dev.dataflow.runner.step;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps {@code COLUMNS(*)} in a user's select list from seeing the hidden columns of keys and windows.
 *
 * @param rows an item of a FROM clause: the input with those columns
 */
record Stars(Database database, BoundStep input, String rows) {
    String overInput(String list) {
        SqlTree trees = new SqlTree(database);
        JsonNode items = Clause.SELECT_LIST.parse(list, trees);
        List<ObjectNode> stars = new ArrayList<>();
        collect(items, stars);
        if (stars.isEmpty()) {
            return list;
        }
        for (ObjectNode star : stars) {
            List<String> hidden = hiddenAmong(star, trees);
            if (!hidden.isEmpty() && star.hasNonNull("expr")) {
                throw new DataflowException(
                        FailureCode.INVALID_SQL,
                        "its COLUMNS would also match the hidden column " + hidden.get(0)
                                + "; use a narrower pattern, or COLUMNS(* EXCLUDE (...))");
            }
            hidden.forEach(star.withArrayProperty("exclude_list")::add);
        }
        return SqlTree.list(items).stream()
                .map(item -> item.path("alias").asText().isEmpty()
                        ? trees.print(item)
                        : Sql.as(trees.print(item), item.path("alias").asText()))
                .collect(joining(", "));
    }

    private List<String> hiddenAmong(ObjectNode star, SqlTree trees) {
        List<String> names =
                new ArrayList<>(Column.names(database.describe(Sql.select(List.of(trees.print(star)), rows))));
        names.removeAll(Column.names(input.columns()));
        return names.stream().filter(name -> name.startsWith("#")).toList();
    }

    /** The stars over the step's input, which those of a subquery are not. */
    private static void collect(JsonNode node, List<ObjectNode> stars) {
        if (SqlTree.is(node, "STAR")) {
            stars.add((ObjectNode) node);
        } else if (!node.has("cte_map")) {
            node.forEach(child -> collect(child, stars));
        }
    }
}
