package dev.dataflow.runner.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;

/** What kind of function a name is. DuckDB takes a while to list them, so it is asked once. */
public final class Functions {
    private static final Map<String, String> KINDS = new HashMap<>();

    private Functions() {}

    public static boolean isAggregate(JsonNode expression, Database database) {
        return SqlTree.is(expression, "FUNCTION") && kind(expression, database).equals("aggregate");
    }

    /** Whether an expression may give another value, or fail, when it is evaluated once more or elsewhere. */
    public static boolean isVolatile(JsonNode expression, Database database) {
        return SqlTree.objects(expression).stream()
                .anyMatch(node ->
                        SqlTree.is(node, "FUNCTION") && kind(node, database).equals("volatile"));
    }

    private static synchronized String kind(JsonNode call, Database database) {
        if (KINDS.isEmpty()) {
            database.query(
                            "SELECT DISTINCT function_name, if(function_type = 'aggregate', 'aggregate', 'volatile')"
                                    + " FROM duckdb_functions() WHERE function_type = 'aggregate' OR stability = 'VOLATILE'",
                            row -> Map.entry(row.getString(1), row.getString(2)))
                    .forEach(function -> KINDS.put(function.getKey(), function.getValue()));
        }
        return KINDS.getOrDefault(call.path("function_name").asText(), "");
    }
}
