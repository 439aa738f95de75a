package dev.dataflow.runner.analyse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.duckdb.SqlTree;
import java.util.List;
import java.util.function.Function;

/** Sort keys to and from the parser's ORDER BY lists. */
final class Orders {
    private Orders() {}

    /** Takes a function that gives the column for an expression. */
    static List<SortKey> read(JsonNode orders, Function<JsonNode, String> column) {
        return SqlTree.list(orders).stream()
                .map(item -> new SortKey(
                        column.apply(item.path("expression")),
                        item.path("type").asText().equals("DESCENDING"),
                        item.path("null_order").asText().endsWith("FIRST")))
                .toList();
    }

    static void write(List<SortKey> keys, ArrayNode orders) {
        for (SortKey key : keys) {
            orders.addObject()
                    .put("type", key.descending() ? "DESCENDING" : "ASCENDING")
                    .put("null_order", key.nullsFirst() ? "NULLS FIRST" : "NULLS LAST")
                    .set("expression", SqlTree.column(key.column()));
        }
    }
}
