package dev.dataflow.runner.step;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.duckdb.SqlTree;
import java.util.List;

/** The kinds of SQL that a step can hold, each with the frame in which it is parsed alone. */
enum Clause {
    SELECT_LIST("SELECT %s", "/select_list", "a select list, such as: id, price * 2 AS twice"),
    EXPRESSION("SELECT 1 WHERE %s", "/where_clause", "one predicate or expression, such as: price > 3 AND name <> 'x'"),
    ORDER_LIST("SELECT 1 ORDER BY %s", "/modifiers/0/orders", "an ORDER BY list, such as: total DESC, name"),
    COLUMN_LIST("FROM a JOIN b USING (%s)", "/from_table/using_columns", "names of columns, such as: shop, day");

    private final String frame;
    private final String place;
    private final String expected;

    Clause(String frame, String place, String expected) {
        this.frame = frame;
        this.place = place;
        this.expected = expected;
    }

    int offset() {
        return frame.indexOf("%s");
    }

    /** Gives the clause's own tree, and refuses text that reaches beyond its place. */
    JsonNode parse(String text, SqlTree trees) {
        ObjectNode parsed = trees.parse(frame.formatted(text));
        JsonNode clause = parsed.at(place);
        if (!rest(parsed).equals(rest(trees.parse(frame.formatted("x"))))) {
            throw new DataflowException(FailureCode.INVALID_SQL, "it must hold only " + expected);
        }
        return clause;
    }

    private JsonNode rest(ObjectNode query) {
        JsonPointer pointer = JsonPointer.compile(place);
        if (query.at(pointer.head()) instanceof ObjectNode parent) {
            parent.remove(pointer.last().getMatchingProperty());
        }
        SqlTree.objects(query).forEach(node -> node.remove(List.of("query_location", "query_location_length")));
        return query;
    }
}
