package dev.dataflow.runner.duckdb;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * One item of an ORDER BY.
 *
 * @param nullsFirst whatever the direction
 */
public record SortKey(String column, boolean descending, boolean nullsFirst) {
    public String modifiers() {
        return (descending ? "DESC" : "ASC") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }

    public String sql() {
        return Sql.name(column) + " " + modifiers();
    }

    /** The clause with a space before it, or nothing for no keys. */
    public static String orderBy(List<SortKey> keys) {
        return keys.isEmpty() ? "" : keys.stream().map(SortKey::sql).collect(joining(", ", " ORDER BY ", ""));
    }
}
