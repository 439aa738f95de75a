package dev.dataflow.runner.step;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Window;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gives rows the start and the end of their windows. Times are microseconds since the epoch here, so that windows are
 * aligned to it whatever the time zone. A row without a time is in the window from NULL to NULL.
 *
 * <p>It takes items of a FROM clause that have the column {@link #TIME}, and gives such with two more.
 */
public record TimeWindows(Window window, Collection<String> keys) {
    public static final String TIME = "#time";

    static final List<String> COLUMNS = List.of(Sql.as("\"#start\"", "window_start"), Sql.as("\"#end\"", "window_end"));

    private static final String AT = Sql.name(TIME);

    /** Checks that an expression over some rows is a time, and gives its type. */
    static String typeOf(String time, String rows, String what, Database database) {
        String type =
                database.describe("SELECT " + time + " FROM " + rows).get(0).type();
        if (!type.equals("DATE") && !type.startsWith("TIMESTAMP")) {
            throw new DataflowException(
                    FailureCode.INVALID_SQL,
                    what + " is a " + type + "; cast it to TIMESTAMP, or use to_timestamp for seconds");
        }
        return type;
    }

    static String micros(String time) {
        return "epoch_us(" + time + ")";
    }

    /** The start of a row's window, with a time zone if this type has one. */
    public static String start(String type) {
        return timestamp("\"#from\"", type);
    }

    public static String end(String type) {
        return timestamp("\"#to\"", type);
    }

    private static String timestamp(String micros, String type) {
        return (type.contains("WITH TIME ZONE") || type.startsWith("TIMESTAMPTZ")
                        ? "make_timestamptz("
                        : "make_timestamp(")
                + micros + ")";
    }

    public static String floor(String time, long step) {
        return "(" + time + " - (" + time + " % " + step + " + " + step + ") % " + step + ")";
    }

    /** A clause that keeps the rows before which no other with their keys comes within some time. */
    public static String firstWithin(Collection<String> keys, String time, long micros) {
        return " QUALIFY coalesce(" + time + " - lag(" + time + ") OVER (PARTITION BY " + Sql.names(keys) + " ORDER BY "
                + time + ") >= " + micros + ", true)";
    }

    /** Sessions may end at any microsecond, as if they had that size. */
    public long size() {
        return window.size() == null ? 1 : Window.micros(window.size());
    }

    public long slide() {
        return window.slide() == null ? size() : Window.micros(window.slide());
    }

    /** The start of the span around a time that no window's edge cuts. */
    public String pane(String time) {
        return floor(
                time,
                BigInteger.valueOf(size()).gcd(BigInteger.valueOf(slide())).longValue());
    }

    /** The rows, once for each window that they are in. */
    String all(String rows) {
        return window.gap() == null
                ? aligned(rows, floor(AT, slide()), AT)
                : sessions(rows, Window.micros(window.gap()));
    }

    /** The rows, once for each of their windows that ends after one instant and by another, both of them such ends. */
    public String closing(String rows, String after, String by) {
        if (window.gap() != null) {
            return "(SELECT * FROM " + all(rows) + " WHERE \"#to\" <= " + by + ")";
        }
        return aligned(
                "(SELECT * FROM " + rows + " WHERE " + AT + " < " + by + ")",
                "least(" + floor(AT, slide()) + ", " + by + " - " + size() + ")",
                "greatest(" + AT + ", " + after + ")");
    }

    /** A SELECT of the rows that are in a window which ends after an instant. */
    public String stillOpen(String rows, List<String> columns, String after) {
        return "SELECT " + Sql.names(columns) + " FROM "
                + (window.gap() == null
                        ? rows + " WHERE " + floor(AT, slide()) + " + " + size()
                        : all(rows) + " WHERE \"#to\"")
                + " > " + after;
    }

    /** Takes the start of a row's last window, and the instant after which its first ends. */
    private String aligned(String rows, String latest, String earliestEnd) {
        String starts = size() == slide()
                ? floor(AT, slide())
                : "unnest(coalesce(range(" + latest + ", " + earliestEnd + " - " + size() + ", " + -slide()
                        + "), [NULL]))";
        return "(SELECT *, \"#from\" + " + size() + " AS \"#to\" FROM (SELECT *, " + starts + " AS \"#from\" FROM "
                + rows + "))";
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
