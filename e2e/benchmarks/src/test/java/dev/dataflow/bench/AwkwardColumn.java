package dev.dataflow.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A column of values that files get wrong, as an expression over {@code id} in each engine.
 *
 * @param type in Spark
 * @param formats a pattern for those that can hold it
 */
record AwkwardColumn(String name, String type, String formats, String duckDb, String spark) {
    static final int ROWS = 12;

    private static final String ANY = ".*";
    private static final String NESTED = "parquet|json";

    private static final List<AwkwardColumn> ALL = List.of(
            new AwkwardColumn("id", "BIGINT", ANY, "id", "id"),
            scalar(
                    "text",
                    "STRING",
                    "VARCHAR",
                    "a,b",
                    "say \"hi\"",
                    "back\\slash",
                    "two\nlines",
                    "",
                    " padded ",
                    "NULL",
                    "é😀",
                    "\\\"",
                    "a,\\"),
            scalar(
                    "part", "STRING", "VARCHAR", "a/b", "k=v", "50%", "%41", "a b", "a+b", "é", "NULL", "x:\"y\"",
                    "[*]#?"),
            scalar("flag", "BOOLEAN", "BOOLEAN", "true", "false"),
            scalar("whole", "BIGINT", "BIGINT", "-9223372036854775808", "9007199254740993"),
            scalar("price", "DECIMAL(5, 2)", "DECIMAL(5, 2)", "-0.05", "999.99", "0"),
            scalar(
                    "exact",
                    "DECIMAL(38, 10)",
                    "DECIMAL(38, 10)",
                    "1234567890123456789012345678.0123456789",
                    "-0.0000000001"),
            scalar("total", "DECIMAL(38, 0)", "HUGEINT", "-12345678901234567890123456789"),
            scalar(
                    "ratio",
                    "DOUBLE",
                    "DOUBLE",
                    "NaN",
                    "Infinity",
                    "-Infinity",
                    "1e-7",
                    "0.1",
                    "1.7976931348623157e308"),
            scalar("single", "FLOAT", "FLOAT", "NaN", "Infinity", "-Infinity", "0.1"),
            scalar("day", "DATE", "DATE", "2024-02-29", "1969-12-31"),
            scalar(
                    "instant",
                    "TIMESTAMP",
                    "TIMESTAMPTZ",
                    "2024-03-31 02:30:00.123+02:00",
                    "1969-12-31 23:59:59.999+00:00",
                    "2024-01-01 00:00:00+00:00"),
            scalar("wall", "TIMESTAMP_NTZ", "TIMESTAMP", "2024-03-31 02:30:00.123", "1900-01-01 00:00:00"),
            // Spark writes only milliseconds to CSV and JSON.
            new AwkwardColumn("micros", "TIMESTAMP", "parquet", "make_timestamptz(id - 5)", "timestamp_micros(id - 5)"),
            new AwkwardColumn("bytes", "BINARY", "parquet", "unhex('00ff')", "unhex('00ff')"),
            new AwkwardColumn(
                    "list", "ARRAY<BIGINT>", NESTED, "[id, NULL][:id % 3]", "slice(array(id, NULL), 1, id % 3)"),
            new AwkwardColumn(
                    "nest",
                    "STRUCT<a: BIGINT, b: ARRAY<STRING>>",
                    NESTED,
                    "CASE WHEN id > 0 THEN {'a': id, 'b': ['x']} END",
                    "CASE WHEN id > 0 THEN named_struct('a', id, 'b', array('x')) END"),
            new AwkwardColumn("pairs", "MAP<STRING, BIGINT>", "parquet", "MAP {'k': id}", "map('k', id)"));

    static List<AwkwardColumn> heldBy(String format) {
        return ALL.stream().filter(column -> format.matches(column.formats)).toList();
    }

    /** The rows take the values in turn, and then NULL. */
    private static AwkwardColumn scalar(String name, String type, String duckDbType, String... values) {
        List<String> hex = Stream.of(values)
                .map(value -> HexFormat.of().formatHex(value.getBytes(UTF_8)))
                .toList();
        String bytes = IntStream.range(0, values.length)
                .mapToObj(index -> "WHEN " + index + " THEN unhex('" + hex.get(index) + "')")
                .collect(joining(" ", "CASE id % " + (values.length + 1) + " ", " END"));
        return new AwkwardColumn(
                name, type, ANY, "CAST(decode(" + bytes + ") AS " + duckDbType + ")", "CAST(" + bytes + " AS STRING)");
    }

    String inDuckDb() {
        return duckDb + " AS " + name;
    }

    String inSpark() {
        return "CAST(" + spark + " AS " + type + ") AS " + name;
    }

    /** The column of this name, in its type. */
    String typed() {
        return "CAST(" + name + " AS " + type + ") AS " + name;
    }
}
