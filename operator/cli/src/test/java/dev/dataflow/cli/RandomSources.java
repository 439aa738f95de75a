package dev.dataflow.cli;

import dev.dataflow.cli.Script.Rows;
import dev.dataflow.runner.duckdb.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Awkward rows: a number n, a key k, a text s, a double x whose sums are exact, and a nested payload p. The keys of one
 * pipeline's sources can be compared, but differ in type.
 */
final class RandomSources {
    /** Ways to make a key of a small number v, by family. */
    private static final List<List<String>> KEYS = List.of(
            List.of("v::TINYINT", "v::INTEGER", "v", "v::HUGEINT", "abs(v)::UINTEGER"),
            List.of("v::INTEGER", "(v / 2)::DECIMAL(4, 1)", "(v / 2)::DECIMAL(12, 2)", "(v / 4)::DECIMAL(30, 3)"),
            List.of("v::SMALLINT", "if(v = 3, 'nan', v / 2 * (1 - id % 2 * 2))", "if(v = 3, '-nan', -(v / 2))::FLOAT"),
            List.of(
                    "DATE '1970-01-01' + v::INTEGER",
                    "make_timestamp(v * 43200000000)",
                    "make_timestamp(v * 43200000000)::TIMESTAMP_S",
                    "make_timestamp_ns(v * 43200000000000)",
                    "to_timestamp(v * 86400)"),
            List.of("(['a', 'B', 'A', 'b'][id % 4 + 1] || v) COLLATE nocase", "lower(['a', 'b'][id % 2 + 1] || v)"),
            List.of("[v::INTEGER, NULL][:id % 3]", "[v, 1][:id % 3]", "[v * (1 - id % 2 * 2.0::DOUBLE)]"),
            List.of("{'a': v::INTEGER, 'b': ['x']}", "{'a': v, 'b': ['x', NULL][:id % 3]}"));

    private static final List<String> PAYLOADS = List.of(
            "{'list': [id % 3, NULL], 'text': nullif(id % 4, 1)::VARCHAR}",
            "[[id % 2], [], NULL][:id % 4]",
            "MAP {'m': id % 3}",
            "[{'big': id::HUGEINT % 3 << 100, 'gap': to_microseconds(id % 2)}]",
            "[{'day': DATE '2024-01-01' + (id % 2)::INTEGER}, NULL]");

    /** The values of s, each with its folder. */
    private static final List<List<String>> TEXTS = List.of(
            List.of("'a'", "a"),
            List.of("'b c'", "b%20c"),
            List.of("'NULL'", "NULL"),
            List.of("NULL", "__HIVE_DEFAULT_PARTITION__"),
            List.of("'é,\"'", "%C3%A9,%22"));

    private final Script script;
    private final Path folder;
    private final List<String> keys;
    private final String payload;

    RandomSources(Script script, Path folder) {
        this.script = script;
        this.folder = folder;
        this.keys = script.pick(KEYS);
        this.payload = script.pick(PAYLOADS);
    }

    Rows source() {
        int rows = script.pick(List.of(0, 1, 7, 40, 40, 300, 300, 3000));
        String range = "range(" + rows + ") AS r(id)";
        String number = script.pick("nullif(id % 7 - 3, 2)", "if(id % 10 > 0, -1, id % 100)", "id % 3");
        String columns = "id AS n, " + script.pick(keys).replaceAll("\\bv\\b", "(" + number + ")") + " AS k, "
                + TEXTS.stream().map(text -> text.get(0)).toList()
                + "[id % 5 + 1] AS s, if(id = 5, 'nan', nullif(id % 9 - 2, 4) / 4) AS x, " + payload + " AS p";
        // Parquet would change the type of that payload, and so set this source apart from the others.
        if (script.oneIn(3) && !payload.contains("HUGEINT")) {
            return files("SELECT " + columns + " FROM " + range, rows >= TEXTS.size() && script.oneIn(2));
        }
        // So many rows before the filter that no join broadcasts them by choice.
        boolean padded = script.oneIn(4);
        Rows ids = script.add(null, "generate", Map.of("rows", padded ? 5_000_000 : rows), "FROM " + range);
        return script.select(padded ? script.filter(ids, "id < " + rows) : ids, "map", columns);
    }

    private Rows files(String query, boolean partitioned) {
        String path = "in/" + script.nextName();
        String whole = copy(query, path + ".parquet");
        for (List<String> text : TEXTS) {
            String where = " FROM " + whole + " WHERE s IS NOT DISTINCT FROM " + text.get(0);
            copy(
                    partitioned ? "SELECT * EXCLUDE (s)" + where : where,
                    path + (partitioned ? "/s=" : "/s-") + text.get(1) + "/rows.parquet");
        }
        String columns = partitioned ? "n, k, x, p, s" : "*";
        return script.add(null, "read", Map.of("path", path), "SELECT " + columns + " FROM " + whole);
    }

    /** Gives the file as an item of a FROM clause. */
    private String copy(String query, String name) {
        Path file = folder.resolve(name);
        try {
            Files.createDirectories(file.getParent());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        script.oracle().execute("COPY (" + query + ") TO " + Sql.text(file.toString()));
        return Sql.text(file.toString());
    }
}
