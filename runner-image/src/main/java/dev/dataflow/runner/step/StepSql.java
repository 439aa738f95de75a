package dev.dataflow.runner.step;

import static java.util.stream.Collectors.joining;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The SELECT that each relational step stands for. */
final class StepSql {
    private final Database database;
    private final BoundStep input;
    private final String from;

    StepSql(Database database, BoundStep input) {
        this.database = database;
        this.input = input;
        // The subquery hides the table's rowid.
        this.from = " FROM (FROM " + Sql.name(BoundStep.standIn(input.name())) + ") AS " + Sql.name(input.name());
    }

    String map(String list) {
        return "SELECT " + rowWise(list) + from;
    }

    /** A new column goes to the end, and a replaced one keeps its place. */
    String extend(String list) {
        String items = rowWise(list);
        List<Column> added = database.describe("SELECT " + items + from);
        Columns.refuseDuplicates(added);
        List<Column> kept = input.columns();
        Map<String, String> columns = new LinkedHashMap<>();
        for (int i = 0; i < kept.size() + added.size(); i++) {
            Column column = i < kept.size() ? kept.get(i) : added.get(i - kept.size());
            columns.put(Columns.key(column), Sql.as("#" + (i + 1), column.name()));
        }
        return Sql.select(columns.values(), "(SELECT *, " + items + from + ")");
    }

    String filter(String predicate) {
        return "SELECT *" + from + " WHERE " + Clause.text(predicate);
    }

    String keyBy(String keys) {
        return "SELECT *, " + rowWise(keys) + from;
    }

    String aggregate(@Nullable String keys, String list) {
        String aggregates = Clause.text(list);
        if (keys == null) {
            return "SELECT " + aggregates + from + " GROUP BY ()";
        }
        String groups = Clause.text(keys);
        String positions = IntStream.rangeClosed(
                        1, database.describe("SELECT " + groups + from).size())
                .mapToObj(Integer::toString)
                .collect(joining(", "));
        return "SELECT " + groups + ", " + aggregates + from + " GROUP BY " + positions;
    }

    String sort(String order) {
        return "SELECT *" + from + " ORDER BY " + Clause.text(order);
    }

    String limit(long rows) {
        return "SELECT *" + from + " LIMIT " + rows;
    }

    /** A select list without aggregates, which would silently turn all rows into one. */
    private String rowWise(String list) {
        String items = Clause.text(list);
        try {
            database.describe("SELECT " + items + ", *" + from);
        } catch (QueryException e) {
            if (String.valueOf(e.getMessage()).contains("must appear in the GROUP BY clause")) {
                throw new DataflowException(
                        FailureCode.INVALID_SQL,
                        "it works row by row, so it cannot hold an aggregate function; use an aggregate step, or add OVER (...)");
            }
            throw e;
        }
        return items;
    }
}
