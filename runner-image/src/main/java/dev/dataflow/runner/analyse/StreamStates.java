package dev.dataflow.runner.analyse;

import static java.util.stream.Collectors.joining;

import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.spec.Window;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.exchange.Spread;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.EventTime;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.State;
import dev.dataflow.runner.step.TimeWindows;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operators that remember a stream. Each has the rows that come too late split off first, for a sink of their own.
 * All its tasks close the same time in the same segment, so a window's rows come out together.
 */
final class StreamStates {

    private final Operators operators;
    private final Database database;
    private final String key;

    /** Takes the step's name in a checkpoint. */
    StreamStates(Operators operators, Database database, String key) {
        this.operators = operators;
        this.database = database;
        this.key = key;
    }

    private String table() {
        return State.table(key);
    }

    private static String variable(String name) {
        return Sql.cast("getvariable(" + Sql.text(name) + ")", "BIGINT");
    }

    private String closedBefore() {
        return variable(State.before(key));
    }

    private String closed() {
        return variable(State.after(key));
    }

    /** A predicate on the column with the rows' times. A row that has none is never in time. */
    String inTime(String time) {
        return "coalesce(" + Sql.name(time) + " BETWEEN " + closedBefore() + " AND " + EventTime.END / 2 + ", false)";
    }

    /**
     * Remembers one row of partial results for each key and pane. Panes are the longest spans of time that no window's
     * edge cuts, so a row is aggregated once, however many windows it is in.
     *
     * @param rows with the start of their pane in place of that of their window
     * @param splits by the columns that they give
     */
    Flow partialWindows(Flow rows, List<String> keys, Bounds bounds, Map<String, AggregateSplit> splits) {
        String start = Sql.name(bounds.start());
        List<String> groups =
                Stream.concat(keys.stream(), Stream.of(TimeWindows.TIME)).toList();
        Function<Function<AggregateSplit, String>, List<String>> calls = phase -> splits.entrySet().stream()
                .map(split -> Sql.as(phase.apply(split.getValue()), split.getKey()))
                .toList();
        Flow reduced = rows.project(rows.columns(), Map.of(TimeWindows.TIME, start))
                .then(
                        Aggregates.groupBy(groups, calls.apply(AggregateSplit::partial)),
                        Stream.concat(groups.stream(), splits.keySet().stream()).toList());
        List<String> outputs = Stream.concat(keys.stream(), Stream.of(bounds.start(), bounds.end()))
                .toList();
        String merged =
                Aggregates.groupBy(outputs, calls.apply(AggregateSplit::merge)).around(closing(keys, bounds));
        String compact =
                Aggregates.groupBy(groups, calls.apply(AggregateSplit::combine)).over(table());
        String shape = types(rows.probe())
                + (splits.values().stream().anyMatch(AggregateSplit::exportsState) ? database.version() : "");
        return windows(
                reduced,
                keys,
                bounds,
                merged,
                Stream.concat(outputs.stream(), splits.keySet().stream()).toList(),
                shape,
                compact);
    }

    /**
     * Remembers the rows themselves, and gives those of each window when it closes, with its bounds.
     *
     * @param names by the ids of the rows' columns
     */
    Flow wholeWindows(Flow rows, Map<String, String> names, List<String> keys, String time, Bounds bounds) {
        // In an order that no edit above changes.
        List<String> columns = rows.columns().stream()
                .sorted(Comparator.comparing(id -> names.getOrDefault(id, "")))
                .toList();
        Flow timed = rows.project(columns, Map.of(TimeWindows.TIME, Sql.name(time)));
        List<String> outputs = Stream.concat(columns.stream(), Stream.of(bounds.start(), bounds.end()))
                .toList();
        String shape = columns.stream().map(names::get).toList().toString();
        return windows(timed, keys, bounds, closing(keys, bounds), outputs, shape, null);
    }

    /**
     * The windows of a step.
     *
     * @param start the id of the column for their starts
     * @param type of those columns
     */
    record Bounds(Window window, String start, String end, String type) {}

    private Flow windows(
            Flow input,
            List<String> keys,
            Bounds bounds,
            String sql,
            List<String> columns,
            String shape,
            @Nullable String compact) {
        TimeWindows windows = new TimeWindows(bounds.window(), keys);
        State state = new State(
                key,
                shape + types(input.probe()),
                new State.Closing(windows.slide(), windows.size(), 0),
                input.probe(),
                Wrap.NONE.over(Operator.input(operators.nextId(), 0)),
                windows.stillOpen(table(), input.carried(), closed()),
                compact,
                true);
        return add(input, keys, state, from -> sql, columns);
    }

    /** The table's rows, once for each of their windows that closes now. */
    private String closing(List<String> keys, Bounds bounds) {
        return Sql.select(
                List.of(
                        "*",
                        Sql.as(TimeWindows.start(bounds.type()), bounds.start()),
                        Sql.as(TimeWindows.end(bounds.type()), bounds.end())),
                new TimeWindows(bounds.window(), keys).closing(table(), closedBefore(), closed()));
    }

    /**
     * Drops a row if another with its keys is less than some time apart from it, and has come in an earlier segment or
     * is earlier itself. Of each key, it remembers the first and the last time in each span of that length.
     *
     * @param keyNames say what each key holds
     */
    Flow distinct(Flow rows, List<String> keys, List<String> keyNames, String time, long within) {
        String at = Sql.name(time);
        String names = Sql.names(keys);
        BiFunction<String, String, Wrap> spans = (first, last) ->
                from -> "SELECT " + names + ", min(" + first + ") AS \"#first\", max(" + last + ") AS \"#last\" FROM "
                        + from + " GROUP BY " + names + ", " + TimeWindows.floor(first, within);
        String seen = keys.stream()
                .map(Sql::name)
                .map(column -> "arrived." + column + " IS NOT DISTINCT FROM seen." + column)
                .collect(joining(" AND "));
        Wrap unseen = from -> "SELECT arrived.* FROM (SELECT * FROM " + from + TimeWindows.firstWithin(keys, at, within)
                + ") AS arrived ANTI JOIN " + table() + " AS seen ON " + seen + " AND " + at + " > \"#first\" - "
                + within
                + " AND " + at + " < \"#last\" + " + within;
        String empty = spans.apply(at, at).around(rows.probe());
        State state = new State(
                key,
                keyNames + types(empty),
                new State.Closing(within, 0, within),
                empty,
                spans.apply(at, at).over(Operator.input(operators.nextId(), 0)),
                "SELECT * FROM " + table() + " WHERE \"#last\" + " + within + " > " + closed(),
                spans.apply("\"#first\"", "\"#last\"").over(table()),
                false);
        return add(rows, keys, state, unseen, rows.columns());
    }

    private Flow add(Flow input, List<String> keys, State state, Wrap select, List<String> columns) {
        int id = operators.add(
                input,
                new Operators.Primitive(Outline.Kind.STATE, Spread.by(keys), select, null),
                new Body.Stateful(state));
        String probe =
                "SELECT * FROM (WITH " + table() + " AS (" + state.empty() + ") " + select.around(input.probe()) + ")";
        return Flow.of(id, columns, input.order(), probe);
    }

    private String types(String query) {
        return database.describe(query).stream().map(Column::type).toList().toString();
    }
}
