package dev.dataflow.runner.analyse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.runner.duckdb.SqlTree;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Computes expressions as columns of a flow. */
final class Projection {
    private final Operators operators;
    private final SqlTree trees;
    private final Set<String> kept = new LinkedHashSet<>();
    private final Map<String, String> computed = new LinkedHashMap<>();

    Projection(Operators operators, SqlTree trees) {
        this.operators = operators;
        this.trees = trees;
    }

    /** Gives the id of the column that will hold an expression, which names columns by their ids. */
    String add(JsonNode expression) {
        if (SqlTree.is(expression, "COLUMN_REF")) {
            String id = Scope.path(expression).get(0);
            kept.add(id);
            return id;
        }
        return add(trees.print(expression));
    }

    String add(String sql) {
        String id = operators.newColumn();
        computed.put(id, sql);
        return id;
    }

    /** Computes an expression here, and leaves a reference to its column in its place. */
    String extract(JsonNode expression) {
        String id = add(expression);
        replace(expression, id);
        return id;
    }

    static void replace(JsonNode expression, String id) {
        ((ObjectNode) expression).removeAll().setAll(SqlTree.column(id));
    }

    /** The flow with only the added columns. */
    Flow of(Flow flow) {
        return flow.project(kept, computed);
    }

    /** The flow with the added columns after its own. */
    Flow after(Flow flow) {
        return computed.isEmpty() ? flow : flow.project(flow.columns(), computed);
    }
}
