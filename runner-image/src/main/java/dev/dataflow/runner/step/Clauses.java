package dev.dataflow.runner.step;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Step;
import dev.dataflow.model.spec.Timed;
import dev.dataflow.runner.duckdb.Nesting;
import dev.dataflow.runner.duckdb.SqlTree;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the SQL that users wrote, and gives it back with its params in it, ready to be followed by more SQL. */
final class Clauses {
    /** Table functions that read nothing but their arguments. */
    private static final Set<String> PURE_TABLE_FUNCTIONS =
            Set.of("range", "generate_series", "unnest", "json_each", "json_tree");

    private final SqlTree trees;
    private final Params params;
    private final Map<List<Object>, String> checked = new HashMap<>();

    /**
     * A whole SELECT.
     *
     * @param tables the names that it reads and does not define itself
     */
    record Query(String text, Set<String> tables) {}

    Clauses(SqlTree trees, Params params) {
        this.trees = trees;
        this.params = params;
    }

    /** Checks all the clauses of a step that is not a {@code sql} step. */
    PipelineStep checkAll(PipelineStep step) {
        Step spec = step.spec();
        BiConsumer<Clause, @Nullable String> check =
                (clause, written) -> Optional.ofNullable(written).ifPresent(sql -> text(clause, sql));
        Stream.of(spec.map(), spec.extend(), spec.flatMap(), spec.keyBy(), spec.aggregate())
                .forEach(list -> check.accept(Clause.SELECT_LIST, list));
        Stream.of(
                        spec.filter(),
                        spec.assertion(),
                        step.operation().role() == Operation.Role.SOURCE
                                ? step.value(Timed.class).eventTime()
                                : null,
                        spec.window() == null ? null : spec.window().time(),
                        spec.join() == null ? null : spec.join().condition())
                .forEach(expression -> check.accept(Clause.EXPRESSION, expression));
        Stream.of(spec.sort(), spec.distinct() == null ? null : spec.distinct().firstBy())
                .forEach(order -> check.accept(Clause.ORDER_LIST, order));
        check.accept(
                Clause.COLUMN_LIST, spec.join() == null ? null : spec.join().using());
        return step;
    }

    String text(Clause clause, String written) {
        return checked.computeIfAbsent(List.of(clause, written), key -> {
            String text = terminated(written);
            JsonNode parsed = withinLimits(text, () -> clause.parse(text, trees));
            tables(parsed).stream().findFirst().ifPresent(table -> {
                throw new DataflowException(
                        FailureCode.INVALID_SQL,
                        "its SQL reads " + table
                                + ", but only a sql step can name other steps, and only a read step files");
            });
            return params.inSql(text, parsed, clause.offset());
        });
    }

    Query query(String written) {
        String text = terminated(written);
        JsonNode parsed = withinLimits(text, () -> trees.parse(text));
        return new Query(params.inSql(text, parsed, 0), tables(parsed));
    }

    private static JsonNode withinLimits(String text, Supplier<JsonNode> parser) {
        Nesting.checkBrackets(text);
        JsonNode parsed = parser.get();
        Nesting.check(parsed);
        return parsed;
    }

    /** The line break ends a trailing comment. */
    static String terminated(String written) {
        return written.stripTrailing().replaceFirst("[;,]$", "") + "\n";
    }

    private static Set<String> tables(JsonNode tree) {
        Set<String> tables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        collectTables(tree, Set.of(), tables);
        return tables;
    }

    /** A common table expression hides a step from what follows it, and from itself only if it is recursive. */
    private static void collectTables(JsonNode node, Set<String> outer, Set<String> tables) {
        Set<String> defined = outer;
        if (!node.at("/cte_map/map").isEmpty() || node.has("cte_name")) {
            defined = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            defined.addAll(outer);
            defined.add(node.path("cte_name").asText());
            for (JsonNode cte : node.at("/cte_map/map")) {
                collectTables(cte.path("value"), defined, tables);
                defined.add(cte.path("key").asText());
            }
        }
        String type = node.path("type").asText();
        String table = SqlTree.list(node.at("/qualified_name/path")).stream()
                .map(JsonNode::asText)
                .collect(joining("."));
        String function = node.at("/function/function_name").asText().toLowerCase(Locale.ROOT);
        if (type.equals("BASE_TABLE") && !defined.contains(table)) {
            tables.add(table);
        } else if (type.equals("SHOW_REF")
                || (type.equals("TABLE_FUNCTION") && !PURE_TABLE_FUNCTIONS.contains(function))) {
            // What a step read on its own would be neither pinned nor split.
            throw new DataflowException(
                    FailureCode.INVALID_SQL,
                    function.isEmpty()
                            ? "DESCRIBE and SUMMARIZE cannot be used in a step"
                            : "its SQL reads " + function + ", but only a read step can read files");
        }
        for (JsonNode child : node) {
            // Only a query's list of common table expressions has this field, and it was dealt with above.
            if (!child.has("map")) {
                collectTables(child, defined, tables);
            }
        }
    }
}
