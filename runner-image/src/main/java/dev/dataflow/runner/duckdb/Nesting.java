package dev.dataflow.runner.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The limit on how deeply users' SQL nests. It leaves room below DuckDB's own for the SQL that a plan puts around it. */
public final class Nesting {
    public static final int LEVELS = 128;

    /** A bracket, or a text, name or comment, in which none counts. */
    private static final Pattern BRACKET = Pattern.compile(
            "(?s)[(\\[{}\\])]|'[^']*+'?|\"[^\"]*+\"?|--[^\n]*+|/\\*.*?(?:\\*/|\\z)|\\$\\$.*?(?:\\$\\$|\\z)");

    private Nesting() {}

    /** Comes before the parser, which takes minutes over thousands of brackets that are never closed. */
    public static void checkBrackets(String sql) {
        int depth = 0;
        for (Matcher token = BRACKET.matcher(sql); token.find(); ) {
            char first = sql.charAt(token.start());
            if ("([{".indexOf(first) >= 0 && ++depth > LEVELS) {
                throw tooDeep();
            }
            if (")]}".indexOf(first) >= 0) {
                depth--;
            }
        }
    }

    /** Each operator, call, cast and subquery is a level above its operands. */
    public static void check(JsonNode tree) {
        if (levels(tree) > LEVELS) {
            throw tooDeep();
        }
    }

    private static int levels(JsonNode node) {
        int below = -1;
        for (JsonNode child : node) {
            below = Math.max(below, levels(child));
        }
        return node.has("class") || node.has("cte_map") ? below + 1 : below;
    }

    static DataflowException tooDeep() {
        return new DataflowException(
                FailureCode.INVALID_SQL, "its SQL is nested more than " + LEVELS + " levels deep; split it into steps");
    }
}
