package dev.dataflow.runner.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import java.util.Map;

/** A DuckDB type, whose nested types can be looked at and replaced. */
public final class SqlType {
    private SqlType() {}

    /**
     * Replaces the scalar types in a type, however deep they lie.
     *
     * @param replacements by the name of a type without parameters, such as {@code HUGEINT}
     */
    public static String replace(String type, Map<String, String> replacements, SqlTree trees) {
        if (replacements.keySet().stream().noneMatch(type::contains)) {
            return type;
        }
        if (replacements.containsKey(type)) {
            return replacements.get(type);
        }
        JsonNode cast = castTo(type, trees);
        for (ObjectNode node : SqlTree.objects(cast)) {
            String replacement =
                    replacements.get(node.path("type_name").asText().toUpperCase(Locale.ROOT));
            if (replacement != null && node.path("children").isEmpty()) {
                String field = node.path("alias").asText();
                node.setAll((ObjectNode) castTo(replacement, trees).get("type_expr"));
                node.put("alias", field);
            }
        }
        String printed = trees.print(cast);
        return printed.substring("CAST(NULL AS ".length(), printed.length() - 1);
    }

    private static JsonNode castTo(String type, SqlTree trees) {
        return trees.parse("SELECT " + Sql.cast("NULL", type)).at("/select_list/0");
    }
}
