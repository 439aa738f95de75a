package dev.dataflow.runner.step;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.runner.duckdb.SqlTree;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** The one SQL clause that a step holds. It is parsed alone first, so that it cannot reach beyond its place. */
enum Clause {
    SELECT_LIST("SELECT %s", "/select_list", "a select list, such as: id, price * 2 AS twice"),
    PREDICATE("SELECT 1 WHERE %s", "/where_clause", "one predicate, such as: price > 3 AND name <> 'x'"),
    ORDER_LIST("SELECT 1 ORDER BY %s", "/modifiers/0/orders", "an ORDER BY list, such as: total DESC, name");

    /** Table functions that read nothing but their arguments. */
    private static final Set<String> PURE_TABLE_FUNCTIONS =
            Set.of("range", "generate_series", "unnest", "json_each", "json_tree");

    private final String frame;
    private final String place;
    private final String expected;

    Clause(String frame, String place, String expected) {
        this.frame = frame;
        this.place = place;
        this.expected = expected;
    }

    /** Checks the clause of a step, if it has one. */
    static PipelineStep check(PipelineStep step, SqlTree trees) {
        if (step.value(Object.class) instanceof String written) {
            Clause clause = switch (step.operation()) {
                case FILTER -> PREDICATE;
                case SORT -> ORDER_LIST;
                default -> SELECT_LIST;
            };
            clause.check(text(written), trees);
        }
        return step;
    }

    /** A checked clause, ready to be followed by more SQL: the line break ends a trailing comment. */
    static String text(String written) {
        return written.stripTrailing().replaceFirst(";$", "") + "\n";
    }

    private void check(String clause, SqlTree trees) {
        ObjectNode parsed = trees.parse(frame.formatted(clause));
        refuseOtherInputs(parsed);
        if (!withoutClause(parsed).equals(withoutClause(trees.parse(frame.formatted("x"))))) {
            throw new DataflowException(FailureCode.INVALID_SQL, "it must hold only " + expected);
        }
    }

    private JsonNode withoutClause(ObjectNode query) {
        JsonPointer pointer = JsonPointer.compile(place);
        if (query.at(pointer.head()) instanceof ObjectNode parent) {
            parent.remove(pointer.last().getMatchingProperty());
        }
        return query;
    }

    /** What a step read on its own would be neither pinned nor split. */
    private static void refuseOtherInputs(ObjectNode query) {
        List<ObjectNode> nodes = SqlTree.objects(query);
        Set<String> defined = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        nodes.forEach(node -> node.at("/cte_map/map")
                .forEach(cte -> defined.add(cte.path("key").asText())));
        for (ObjectNode node : nodes) {
            String table = node.path("table_name").asText();
            String function = node.at("/function/function_name").asText().toLowerCase(Locale.ROOT);
            String other = switch (node.path("type").asText()) {
                case "BASE_TABLE" -> defined.contains(table) ? "" : table;
                case "TABLE_FUNCTION" -> PURE_TABLE_FUNCTIONS.contains(function) ? "" : function;
                default -> "";
            };
            if (!other.isEmpty()) {
                throw new DataflowException(
                        FailureCode.INVALID_SQL,
                        "its SQL reads " + other
                                + ", but a step sees only the rows of its input; files are read by a read step");
            }
        }
    }
}
