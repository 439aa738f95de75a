package dev.dataflow.runner.duckdb;

import java.util.Map;

/** The types that DuckDB's Parquet writer would change without a word. */
public final class ParquetTypes {
    /**
     * Each as text, which casts back exactly. The 128-bit integers would be rounded to doubles, intervals would lose
     * their microseconds, and times their offsets. A struct without fields cannot be written at all.
     */
    public static final Map<String, String> LOSSY = Map.of(
            "HUGEINT",
            "VARCHAR",
            "UHUGEINT",
            "VARCHAR",
            "INTERVAL",
            "VARCHAR",
            "TIME WITH TIME ZONE",
            "VARCHAR",
            "TIMETZ",
            "VARCHAR",
            "STRUCT",
            "VARCHAR");

    private ParquetTypes() {}
}
