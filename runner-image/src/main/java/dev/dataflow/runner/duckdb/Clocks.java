package dev.dataflow.runner.duckdb;

import java.time.Instant;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Makes SQL's clock stand still, so that every task and every attempt of a run sees one time. */
public final class Clocks {
    private static final Map<String, String> TYPES = Map.of(
            "now", "TIMESTAMPTZ",
            "get_current_timestamp", "TIMESTAMPTZ",
            "transaction_timestamp", "TIMESTAMPTZ",
            "current_localtimestamp", "TIMESTAMP",
            "current_date", "DATE",
            "today", "DATE",
            "get_current_time", "TIMETZ");

    /** A call of any function or macro that reads the clock, perhaps with a comment before its bracket. */
    private static final Pattern CLOCK_NAME = Pattern.compile(
            "(?i)\\b(now|today|ago|age|transaction_timestamp)\"?\\s*(\\(|/\\*|--)|current_(date|time|local)|\\blocaltime");

    private static final String OF_STREAM = "current_time_of_stream";

    private Clocks() {}

    /** Whether SQL, as DuckDB prints it or as it was typed, holds the name of something that reads the clock. */
    public static boolean isReadBy(String sql) {
        return CLOCK_NAME.matcher(sql).find();
    }

    public static void stop(Database database, String instant) {
        replace(database, Sql.cast(Sql.text(instant), "TIMESTAMPTZ"));
    }

    /** For a stream, whose clock stands still for one segment at a time: at {@link Database#setClock}. */
    public static void follow(Database database, Instant start) {
        database.setClock(start);
        database.addClock(OF_STREAM);
        replace(database, "make_timestamptz(" + OF_STREAM + "())");
    }

    /** Hides the built-in functions behind macros of the same names. */
    private static void replace(Database database, String now) {
        StringJoiner macros = new StringJoiner("; ");
        TYPES.forEach((name, type) -> macros.add(macro(name, "() AS " + Sql.cast(now, type))));
        macros.add(macro("current_localtime", "() AS " + Sql.cast(Sql.cast(now, "TIMESTAMP"), "TIME")));
        macros.add(macro(
                "age",
                "(since) AS system.main.age(" + Sql.cast(Sql.cast(now, "DATE"), "TIMESTAMP")
                        + ", since), (until, since) AS system.main.age(until, since)"));
        database.execute(macros.toString());
    }

    private static String macro(String name, String definition) {
        return "CREATE OR REPLACE TEMP MACRO " + Sql.name(name) + definition;
    }
}
