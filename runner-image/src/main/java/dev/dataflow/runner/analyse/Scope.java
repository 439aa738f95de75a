package dev.dataflow.runner.analyse;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.runner.duckdb.SqlTree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The columns that an exported query can name.
 *
 * @param ids by the alias of the table and that of the column
 */
record Scope(Map<List<String>, String> ids) {
    static List<String> path(JsonNode reference) {
        return SqlTree.list(reference.path("column_names")).stream()
                .map(JsonNode::asText)
                .toList();
    }

    /** How each column of an item of a FROM clause is named. */
    static List<List<String>> paths(JsonNode table) {
        return SqlTree.list(table.path("column_name_alias")).stream()
                .map(column -> List.of(table.path("alias").asText(), column.asText()))
                .toList();
    }

    /** The scope of one item of a FROM clause, whose columns have these ids by position. */
    static Scope of(JsonNode table, Map<Integer, String> columns) {
        List<List<String>> paths = paths(table);
        Map<List<String>, String> ids = new HashMap<>();
        for (int i = 0; i < paths.size(); i++) {
            if (columns.containsKey(i)) {
                ids.put(paths.get(i), columns.get(i));
            }
        }
        return new Scope(ids);
    }

    /** The names of all columns that a tree refers to. */
    static Set<List<String>> referencedIn(JsonNode tree) {
        return SqlTree.objects(tree).stream()
                .filter(node -> SqlTree.is(node, "COLUMN_REF"))
                .map(Scope::path)
                .collect(toSet());
    }

    /** The ids of the columns that a resolved tree reads, in order. A lambda's parameters are not among them. */
    static List<String> idsIn(JsonNode resolved) {
        return SqlTree.objects(resolved).stream()
                .filter(node -> SqlTree.is(node, "COLUMN_REF"))
                .map(node -> path(node).get(0))
                .filter(Operators::isColumn)
                .toList();
    }

    Scope and(Scope other) {
        Map<List<String>, String> both = new HashMap<>(ids);
        both.putAll(other.ids);
        return new Scope(both);
    }

    /** Only the columns that have a new id, under that. */
    Scope renamed(Map<String, String> newIds) {
        Map<List<String>, String> renamed = new HashMap<>();
        ids.forEach((path, id) -> Optional.ofNullable(newIds.get(id)).ifPresent(newId -> renamed.put(path, newId)));
        return new Scope(renamed);
    }

    Set<String> idsOf(Set<List<String>> paths) {
        return paths.stream().map(ids::get).filter(Objects::nonNull).collect(toSet());
    }

    /** A copy of a tree of expressions that names columns by their ids. */
    <T extends JsonNode> T resolve(T tree) {
        T copy = tree.deepCopy();
        List<ObjectNode> nodes = SqlTree.objects(copy);
        boolean hasLambda = nodes.stream().anyMatch(node -> SqlTree.is(node, "LAMBDA"));
        for (ObjectNode node : nodes) {
            if (SqlTree.is(node, "SUBQUERY") || SqlTree.is(node, "STAR")) {
                throw new NotSpreadable("it has a subquery");
            }
            if (SqlTree.is(node, "COLUMN_REF")) {
                List<String> path = path(node);
                String id = ids.get(path);
                if (id != null) {
                    node.putArray("column_names").add(id);
                } else if (path.size() == 2 && path.get(1).equals("rowid")) {
                    // A scan that needs no column gives this one in their place. No user's SQL can name it.
                    node.removeAll().setAll(SqlTree.zero());
                } else if (!hasLambda || path.size() > 1) {
                    throw new NotSpreadable(
                            "its plan names the column " + String.join(".", path) + " in an unknown way");
                }
            }
        }
        return copy;
    }
}
