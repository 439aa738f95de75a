package dev.dataflow.runner.source.type;

import dev.dataflow.runner.duckdb.Column;

/**
 * A column of a source, and how its values come about.
 *
 * @param declared whether the user chose the type; then each value is checked as it is read. Any other type is known
 *     to hold every value of the pinned files.
 * @param sampled whether a stream inferred the type from its first files. It is then checked like a declared one, and
 *     also takes no value that inference would have left as text, such as 007.
 */
public record Field(String name, Shape shape, Spelling spelling, boolean declared, boolean sampled) {
    public Field(String name, Shape shape, Spelling spelling, boolean declared) {
        this(name, shape, spelling, declared, false);
    }

    /** This field for values that inference has not seen. */
    public Field checked() {
        return declared ? this : new Field(name, shape, spelling, true, true);
    }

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
