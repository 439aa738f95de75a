package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.exchange.Spread;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * GROUPING SETS, ROLLUP and CUBE. Each task computes partial results for every set over its own rows, and marks them
 * with their set. What is left is an ordinary aggregate, by the keys and that mark.
 */
record GroupingSets(Operators operators, SqlTree trees, ObjectNode select, JsonNode sets) {
    boolean areUsed() {
        return sets.size() > 1 || !groupingCalls().isEmpty();
    }

    private List<ObjectNode> groupingCalls() {
        return SqlTree.objects(select).stream()
                .filter(node -> node.path("type").asText().equals("GROUPING_FUNCTION"))
                .toList();
    }

    /**
     * Gives the partial results after their new keys, and leaves references to those keys in the SELECT.
     *
     * @param partials select items, by the columns that they give
     */
    Flow reduce(Flow input, List<String> keys, Map<String, String> partials) {
        List<String> groups = SqlTree.list(sets).stream()
                .map(set -> SqlTree.list(set).stream()
                        .map(JsonNode::asInt)
                        .sorted()
                        .map(index -> Sql.name(keys.get(index)))
                        .collect(joining(", ", "(", ")")))
                .toList();
        if (Set.copyOf(groups).size() < groups.size() || Set.copyOf(keys).size() < keys.size()) {
            throw new NotSpreadable("a grouping set or one of its keys stands twice");
        }
        Map<String, String> marks = new LinkedHashMap<>();
        for (String key : keys) {
            marks.put(operators.newColumn(), "grouping(" + Sql.name(key) + ")");
        }
        for (ObjectNode call : groupingCalls()) {
            String id = operators.newColumn();
            marks.put(id, trees.print(call));
            Projection.replace(call, id);
        }
        // A set turns keys into NULL. Under their old ids, they would seem to be partitioned as the input is.
        Map<String, String> renamed = new LinkedHashMap<>();
        keys.forEach(key -> renamed.put(key, operators.newColumn()));
        for (ObjectNode node : SqlTree.objects(select)) {
            if (SqlTree.is(node, "COLUMN_REF") && keys.contains(Scope.path(node).get(0))) {
                Projection.replace(
                        node, requireNonNull(renamed.get(Scope.path(node).get(0))));
            }
        }
        List<String> items = new ArrayList<>();
        renamed.forEach((key, id) -> items.add(Sql.as(Sql.name(key), id)));
        marks.forEach((id, mark) -> items.add(Sql.as(mark, id)));
        items.addAll(partials.values());
        Wrap reduced = from -> Sql.select(items, from) + " GROUP BY GROUPING SETS (" + String.join(", ", groups) + ")";
        return operators.apply(
                input,
                new Operators.Primitive(Outline.Kind.AGGREGATE, Spread.ANY, reduced, null),
                Stream.of(renamed.values(), marks.keySet(), partials.keySet())
                        .flatMap(Collection::stream)
                        .toList(),
                List.of());
    }
}
