package dev.dataflow.runner.duckdb;

import java.util.List;

/**
 * A column of a relation.
 *
 * @param type as DuckDB spells it, never as a user did: it is written into SQL unquoted
 */
public record Column(String name, String type) {
    public static List<String> names(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }
}
