package dev.dataflow.runner.step;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Join;
import dev.dataflow.model.spec.Window;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The SELECT that each relational step with one input stands for. It takes SQL as users wrote it. */
final class StepSql {
    private final Database database;
    private final Clauses clauses;
    private final BoundStep input;
    private final String from;

    StepSql(Database database, Clauses clauses, BoundStep input) {
        this.database = database;
        this.clauses = clauses;
        this.input = input;
        this.from = " FROM " + input.asTable();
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
        return "SELECT *" + from + " WHERE " + clauses.text(Clause.EXPRESSION, predicate);
    }

    /** The predicate is a column first, so that it may hold window functions, as a check for duplicates does. */
    String assertion(String predicate) {
        String holds = rowWise(Sql.cast(clauses.text(Clause.EXPRESSION, predicate), "BOOLEAN"));
        String row = input.columns().stream()
                .map(column -> Sql.name(column.name()) + " := " + Sql.name(column.name()))
                .collect(joining(", ", "struct_pack(", ")"));
        return "SELECT * EXCLUDE (\"#holds\") FROM (SELECT *, " + Sql.as(holds, "#holds") + from
                + ") WHERE CASE WHEN \"#holds\" THEN true ELSE error('the assertion does not hold for the row ' || "
                + Sql.cast(row, "VARCHAR") + ") END";
    }

    String keyBy(String keys) {
        return "SELECT *, " + rowWise(keys) + from;
    }

    String aggregate(@Nullable String keys, @Nullable Window window, String list) {
        if (window == null && keys != null) {
            // Without hidden columns, so that the aggregates may repeat a key's expression.
            String groups = clauses.text(Clause.SELECT_LIST, keys);
            String groupBy =
                    groupBy(database.describe("SELECT " + groups + from).size());
            if (canGroupBy(groups, groupBy)) {
                return "SELECT " + groups + ", " + clauses.text(Clause.SELECT_LIST, list) + from + groupBy;
            }
        }
        Keyed keyed = keyed(keys);
        if (window == null) {
            return grouped(keyed, List.of(), keyed.rows, list);
        }
        String rows = new TimeWindows(window, keyed.keys.keySet()).all("(" + timed(keyed, window.time()) + ")");
        return grouped(
                keyed,
                TimeWindows.COLUMNS,
                "(" + bounded(rows, keyed, window) + ") AS " + Sql.name(input.name()),
                list);
    }

    /** The rows of a stream with their keys and times, and with columns for the bounds of windows that they are yet to get. */
    String streamWindow(@Nullable String keys, Window window) {
        Keyed keyed = keyed(keys);
        String rows = "(SELECT *, 0 AS \"#from\", 0 AS \"#to\" FROM (" + timed(keyed, window.time()) + "))";
        return "SELECT * EXCLUDE (\"#from\", \"#to\") FROM (" + bounded(rows, keyed, window) + ")";
    }

    /** An aggregate over the step that {@link #streamWindow} is the SQL of. */
    String streamAggregate(@Nullable String keys, String window, String list) {
        return grouped(
                keyed(keys),
                TimeWindows.COLUMNS,
                "(" + BoundStep.rowsOf(window) + ") AS " + Sql.name(input.name()),
                list);
    }

    private String timed(Keyed keyed, String time) {
        return "SELECT *, " + Sql.as(TimeWindows.micros(clauses.text(Clause.EXPRESSION, time)), TimeWindows.TIME)
                + " FROM " + keyed.rows;
    }

    private String bounded(String rows, Keyed keyed, Window window) {
        String type = TimeWindows.typeOf(
                clauses.text(Clause.EXPRESSION, window.time()), keyed.rows, "the window's time", database);
        return Sql.select(
                List.of("*", Sql.as(TimeWindows.start(type), "#start"), Sql.as(TimeWindows.end(type), "#end")), rows);
    }

    private String grouped(Keyed keyed, List<String> bounds, String rows, String list) {
        List<String> groups = new ArrayList<>();
        keyed.keys.forEach((hidden, name) -> groups.add(Sql.as(Sql.name(hidden), name)));
        groups.addAll(bounds);
        String groupBy = groupBy(groups.size());
        groups.add(new Stars(database, input, rows).overInput(clauses.text(Clause.SELECT_LIST, list)));
        return Sql.select(groups, rows) + groupBy;
    }

    /** GROUP BY does not let a key use the alias of an earlier one, as any other select list may. */
    private boolean canGroupBy(String groups, String groupBy) {
        try {
            database.describe("SELECT " + groups + from + groupBy);
            return true;
        } catch (QueryException e) {
            return false;
        }
    }

    private static String groupBy(int groups) {
        return " GROUP BY "
                + (groups == 0
                        ? "()"
                        : IntStream.rangeClosed(1, groups)
                                .mapToObj(Integer::toString)
                                .collect(joining(", ")));
    }

    String distinct(@Nullable String keys, @Nullable String firstBy) {
        if (keys == null) {
            if (firstBy != null) {
                throw new DataflowException(
                        FailureCode.INVALID_JOB,
                        "firstBy picks one of each key's rows, so it needs a keyBy right above it");
            }
            return "SELECT DISTINCT *" + from;
        }
        Keyed keyed = keyed(keys);
        String hidden = Sql.names(keyed.keys.keySet());
        return "SELECT DISTINCT ON (" + hidden + ") * EXCLUDE (" + hidden + ") FROM " + keyed.rows
                + (firstBy == null ? "" : " ORDER BY " + clauses.text(Clause.ORDER_LIST, firstBy));
    }

    /** The rows with their keys and their event time. */
    String timed(@Nullable String keys, String eventTime) {
        Keyed keyed = keyed(keys);
        try {
            database.describe(timed(keyed, eventTime));
        } catch (QueryException e) {
            throw new DataflowException(
                    FailureCode.INVALID_SQL,
                    "within needs the source's eventTime, " + eventTime + ", so keep its columns up to this step");
        }
        return timed(keyed, eventTime);
    }

    String distinctWithin(@Nullable String keys, String eventTime, String within) {
        Collection<String> compared =
                keys == null ? Column.names(input.columns()) : keyed(keys).keys.keySet();
        return "SELECT " + Sql.names(Column.names(input.columns())) + " FROM (" + timed(keys, eventTime) + ")"
                + TimeWindows.firstWithin(compared, Sql.name(TimeWindows.TIME), Window.micros(within));
    }

    String join(Join join, BoundStep right) {
        String on = "";
        if (join.condition() != null) {
            on = " ON (" + clauses.text(Clause.EXPRESSION, join.condition()) + ")";
        } else if (join.using() != null) {
            on = " USING (" + clauses.text(Clause.COLUMN_LIST, join.using()) + ")";
        }
        if (right.name().equals(input.name())) {
            throw new DataflowException(
                    FailureCode.INVALID_JOB,
                    "both its sides are step " + right.name() + "; give one side a map step of its own");
        }
        return "SELECT *" + from + " " + requireNonNullElse(join.type(), Join.Type.INNER) + " JOIN " + right.asTable()
                + on;
    }

    String sort(String order) {
        return "SELECT *" + from + " ORDER BY " + clauses.text(Clause.ORDER_LIST, order);
    }

    String limit(long rows) {
        return "SELECT *" + from + " LIMIT " + rows;
    }

    /**
     * The input with its keys.
     *
     * @param rows an item of a FROM clause
     * @param keys the names that the user gave the keys, by the hidden columns that hold them
     */
    private record Keyed(String rows, Map<String, String> keys) {}

    private Keyed keyed(@Nullable String list) {
        Map<String, String> keys = new LinkedHashMap<>();
        if (list == null) {
            return new Keyed(input.asTable(), keys);
        }
        String items = clauses.text(Clause.SELECT_LIST, list);
        database.describe("SELECT " + items + from).forEach(key -> keys.put("#key" + keys.size(), key.name()));
        return new Keyed(
                "(SELECT *, " + items + from + ") AS " + Sql.name(input.name()) + "("
                        + Sql.names(Column.names(input.columns())) + ", " + Sql.names(keys.keySet()) + ")",
                keys);
    }

    /** A select list without aggregates, which would silently turn all rows into one. */
    private String rowWise(String list) {
        String items = clauses.text(Clause.SELECT_LIST, list);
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
