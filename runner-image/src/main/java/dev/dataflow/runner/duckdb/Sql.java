package dev.dataflow.runner.duckdb;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** Quoting. Every name and value that goes into SQL passes through here. */
public final class Sql {
    private Sql() {}

    public static String name(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    public static String names(Collection<String> identifiers) {
        return identifiers.stream().map(Sql::name).collect(joining(", "));
    }

    public static String text(String value) {
        String quoted = "'" + value.replace("'", "''") + "'";
        // The parser reads a C string, which a NUL would end.
        return value.indexOf(0) < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
    }

    public static String texts(Collection<String> values) {
        return values.stream().map(Sql::text).collect(joining(", ", "[", "]"));
    }

    /** Files to read. DuckDB takes each path as a glob, so a name's own glob characters are made literal. */
    public static String files(Collection<Path> files) {
        return texts(files.stream()
                .map(file -> file.toString().replaceAll("[*?\\[]", "[$0]"))
                .toList());
    }

    public static String cast(String expression, String type) {
        return "CAST(" + expression + " AS " + type + ")";
    }

    public static String as(String expression, String alias) {
        return expression + " AS " + name(alias);
    }

    /** A SELECT over a relation. SQL has no empty select list, so rows without columns get a placeholder. */
    public static String select(Collection<String> items, String from) {
        return "SELECT " + (items.isEmpty() ? as("true", "#row") : String.join(", ", items)) + " FROM " + from;
    }

    /** A query with these columns and no rows. */
    public static String empty(List<Column> columns) {
        return select(
                columns.stream()
                        .map(column -> as(cast("NULL", column.type()), column.name()))
                        .toList(),
                "range(0)");
    }

    public static String unionAll(Collection<String> queries) {
        return queries.size() == 1
                ? queries.iterator().next()
                : queries.stream().collect(joining(") UNION ALL (", "(", ")"));
    }
}
