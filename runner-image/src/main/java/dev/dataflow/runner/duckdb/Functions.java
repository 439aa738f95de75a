package dev.dataflow.runner.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** What kind of function a name is. DuckDB takes a while to list them, so it is asked once. */
public final class Functions {
    private static final Map<String, String> KINDS = new HashMap<>();

    private static final Pattern CALL = Pattern.compile("\\b(\\w++)\"?\\s*\\(");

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

    /** Whether SQL means the same in another run. It errs towards no, since it also takes text in quotes for calls. */
    public static boolean isRepeatable(String sql, Database database) {
        // To DuckDB, error() is volatile only so that it is not folded away.
        return !Clocks.isReadBy(sql)
                && CALL.matcher(sql)
                        .results()
                        .map(call -> call.group(1).toLowerCase(Locale.ROOT))
                        .noneMatch(name -> name.endsWith("sample")
                                || (!name.equals("error")
                                        && kind(name, database).equals("volatile")));
    }

    private static String kind(JsonNode call, Database database) {
        return kind(call.path("function_name").asText(), database);
    }

    private static synchronized String kind(String name, Database database) {
        if (KINDS.isEmpty()) {
            database.query(
                            "SELECT DISTINCT function_name, if(function_type = 'aggregate', 'aggregate', 'volatile')"
                                    + " FROM duckdb_functions() WHERE function_type = 'aggregate' OR stability = 'VOLATILE'",
                            row -> Map.entry(row.getString(1), row.getString(2)))
                    .forEach(function -> KINDS.put(function.getKey(), function.getValue()));
        }
        return KINDS.getOrDefault(name, "");
    }
}
