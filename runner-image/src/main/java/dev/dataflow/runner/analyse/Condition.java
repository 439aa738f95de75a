package dev.dataflow.runner.analyse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Functions;
import dev.dataflow.runner.duckdb.SqlTree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A condition that a step's only reader puts on its rows, and that may so be applied earlier as well.
 *
 * @param tree an expression that names each column by its position
 */
record Condition(JsonNode tree) {
    private static final Set<String> HARMLESS =
            Set.of("COLUMN_REF", "CONSTANT", "TYPE", "COMPARISON", "CONJUNCTION", "BETWEEN");
    private static final Pattern HARMLESS_OPERATORS =
            Pattern.compile("OPERATOR_(NOT|IS_NULL|IS_NOT_NULL)|COMPARE_(NOT_)?IN");
    private static final Set<String> HARMLESS_FUNCTIONS = Set.of("prefix", "suffix", "contains", "~~", "!~~");

    /** The conditions in the WHERE of a SELECT that reads one table directly. */
    static List<Condition> onScan(JsonNode select, Database database) {
        JsonNode table = select.path("from_table");
        Map<Integer, String> positions = new HashMap<>();
        IntStream.range(0, Scope.paths(table).size()).forEach(index -> positions.put(index, Integer.toString(index)));
        try {
            return conjuncts(select.path("where_clause")).stream()
                    .filter(part -> !Functions.isVolatile(part, database))
                    .map(part -> new Condition(Scope.of(table, positions).resolve(part)))
                    .toList();
        } catch (NotSpreadable unknownShape) {
            return List.of();
        }
    }

    static List<JsonNode> conjuncts(JsonNode predicate) {
        if (predicate.path("type").asText().equals("CONJUNCTION_AND")) {
            return SqlTree.list(predicate.path("children")).stream()
                    .flatMap(part -> conjuncts(part).stream())
                    .toList();
        }
        return predicate.isObject() ? List.of(predicate) : List.of();
    }

    /** Whether it is cheap, and cannot fail on a row that a step in between would have dropped. */
    boolean isHarmless() {
        return SqlTree.objects(tree).stream()
                .filter(node -> node.has("class"))
                .allMatch(node -> HARMLESS.contains(node.path("class").asText())
                        || (SqlTree.is(node, "CAST") && SqlTree.is(node.path("child"), "CONSTANT"))
                        || (SqlTree.is(node, "OPERATOR")
                                && HARMLESS_OPERATORS
                                        .matcher(node.path("type").asText())
                                        .matches())
                        || HARMLESS_FUNCTIONS.contains(
                                node.path("function_name").asText()));
    }

    /** The same over other names, given for each position. */
    JsonNode over(IntFunction<String> name) {
        JsonNode copy = tree.deepCopy();
        for (ObjectNode node : SqlTree.objects(copy)) {
            if (SqlTree.is(node, "COLUMN_REF") && Scope.path(node).get(0).matches("\\d+")) {
                node.setAll(SqlTree.column(
                        name.apply(Integer.parseInt(Scope.path(node).get(0)))));
            }
        }
        return copy;
    }

    String sql(List<Column> columns, SqlTree trees) {
        return trees.print(over(position -> columns.get(position).name()));
    }
}
