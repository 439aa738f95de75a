package dev.dataflow.runner.source.type;

import dev.dataflow.runner.duckdb.Column;

/**
 * A column of a source, and how its values come about.
 *
 * @param declared whether the user chose the type; then each value is checked as it is read. Any other type is known
 *     to hold every value of the pinned files.
 */
public record Field(String name, Shape shape, Spelling spelling, boolean declared) {
    public static Field inferred(String name, Shape shape) {
        return new Field(name, shape, Spelling.STANDARD, false);
    }

    public static Field declared(String name, Shape shape) {
        return new Field(name, shape, Spelling.STANDARD, true);
    }

    public Column column() {
        return new Column(name, shape.sql());
    }
}
