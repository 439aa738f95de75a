package dev.dataflow.runner.step;

import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import java.util.Map;
import java.util.StringJoiner;

/**
 * The query of a {@code sql} step.
 *
 * @param tables the steps that it reads, by the names under which it does
 */
record SqlStep(String query, Map<String, String> tables) {
    /** Gives the query over the stand-ins of its steps. */
    String bind(Database database) {
        // As a subquery, it would have the second of two columns of one name renamed without a word.
        tables.forEach((table, step) ->
                database.execute("CREATE TEMP VIEW " + Sql.name(table) + " AS " + BoundStep.rowsOf(step)));
        Columns.refuseDuplicates(database.describe(query));
        tables.keySet().forEach(table -> database.execute("DROP VIEW " + Sql.name(table)));

        StringJoiner with = new StringJoiner(", ", "WITH ", " ").setEmptyValue("");
        tables.forEach(
                (table, step) -> with.add(Sql.name(table) + " AS NOT MATERIALIZED (" + BoundStep.rowsOf(step) + ")"));
        return with + "SELECT * FROM (" + query + ")";
    }
}
