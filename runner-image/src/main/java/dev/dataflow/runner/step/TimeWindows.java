package dev.dataflow.runner.step;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Window;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gives rows the start and the end of their windows. Times are microseconds since the epoch here, so that windows are
 * aligned to it whatever the time zone. A row without a time is in the window from NULL to NULL.
 */
record TimeWindows(Database database, String rows, Collection<String> keys) {
    static final List<String> COLUMNS = List.of(Sql.as("\"#start\"", "window_start"), Sql.as("\"#end\"", "window_end"));

    /** An item of a FROM clause: the rows, once for each window that they are in. */
    String add(Window window, String time, BoundStep input) {
        String type =
                database.describe("SELECT " + time + " FROM " + rows).get(0).type();
        if (!type.equals("DATE") && !type.startsWith("TIMESTAMP")) {
            throw new DataflowException(
                    FailureCode.INVALID_SQL,
                    "the window's time is a " + type + "; cast it to TIMESTAMP, or use to_timestamp for seconds");
        }
        String timed = "(SELECT *, epoch_us(" + time + ") AS \"#time\" FROM " + rows + ")";
        String bounded = window.gap() == null ? aligned(timed, window) : sessions(timed, Window.micros(window.gap()));
        String make = type.contains("WITH TIME ZONE") || type.startsWith("TIMESTAMPTZ")
                ? "make_timestamptz"
                : "make_timestamp";
        return "(SELECT *, " + make + "(\"#from\") AS \"#start\", " + make + "(\"#to\") AS \"#end\" FROM " + bounded
                + ") AS " + Sql.name(input.name());
    }

    private static String aligned(String timed, Window window) {
        long size = Window.micros(requireNonNull(window.size()));
        long slide = window.slide() == null ? size : Window.micros(window.slide());
        String latest = "\"#time\" - (\"#time\" % " + slide + " + " + slide + ") % " + slide;
        String starts = size == slide
                ? latest
                : "unnest(coalesce(range(" + latest + ", \"#time\" - " + size + ", " + -slide + "), [NULL]))";
        return "(SELECT *, \"#from\" + " + size + " AS \"#to\" FROM (SELECT *, " + starts + " AS \"#from\" FROM "
                + timed + "))";
    }

    /** A session starts at a row that comes a gap or more after the one before it. */
    private String sessions(String timed, long gap) {
        String inOrder = " OVER (" + (keys.isEmpty() ? "" : "PARTITION BY " + Sql.names(keys))
                + " ORDER BY \"#time\" NULLS FIRST)";
        String opened = "(SELECT *, CASE WHEN \"#time\" - lag(\"#time\")" + inOrder + " < " + gap
                + " THEN NULL ELSE \"#time\" END AS \"#opens\" FROM " + timed + ")";
        String started = "(SELECT *, max(\"#opens\")" + inOrder + " AS \"#from\" FROM " + opened + ")";
        String session =
                Sql.names(Stream.concat(keys.stream(), Stream.of("#from")).toList());
        return "(SELECT *, max(\"#time\") OVER (PARTITION BY " + session + ") + " + gap + " AS \"#to\" FROM " + started
                + ")";
    }
}
