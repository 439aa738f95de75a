package dev.dataflow.runner.source.type;

import dev.dataflow.runner.duckdb.Sql;
import java.util.Optional;

/**
 * Turns a value as a file stores it into a value of its column.
 *
 * @param stored the type that the file holds, which is VARCHAR in all formats of text
 */
public record Conversion(Field field, String stored) {
    /** An expression that gives the converted value, and fails on one that does not fit. */
    public String apply(String value) {
        String converted = convert(value);
        Optional<String> usual = isText() ? text().usual(value) : Optional.empty();
        return misfit(value)
                .map(misfit -> "CASE WHEN " + misfit + " THEN error("
                        + Sql.text("a value of the column " + field.name() + " does not fit its type") + ") ELSE "
                        + converted + " END")
                .map(checked -> usual.map(quick -> "coalesce(" + quick + ", " + checked + ")")
                        .orElse(checked))
                .orElse(converted);
    }

    /** An expression that converts a value that is known to fit. */
    public String convert(String value) {
        return isText() ? text().convert(value) : Sql.cast(value, field.shape().sql());
    }

    /** A condition that holds for a value that the type would change; none if no value can be such. */
    public Optional<String> misfit(String value) {
        String type = field.shape().sql();
        if (!field.declared() || type.equals(stored) || field.shape().equals(Shape.Leaf.TEXT)) {
            return Optional.empty();
        }
        String fits = isText()
                ? text().fits(value)
                : "TRY(" + Sql.cast(Sql.cast(value, type), stored) + " IS NOT DISTINCT FROM " + value + ")";
        return Optional.of("(" + value + " IS NOT NULL AND (" + fits + ") IS NOT TRUE)");
    }

    /** What is wrong with a value that does not fit, and what to do. */
    public String complaint(String value) {
        return "the value '" + value + afterValue();
    }

    /** An expression for the {@link #complaint} about the value of another. */
    public String complaintAbout(String text) {
        return Sql.text("the value '") + " || " + text + " || " + Sql.text(afterValue());
    }

    private String afterValue() {
        String type = field.shape().sql();
        String remedy = isText() && (type.equals("DATE") || type.startsWith("TIMESTAMP"))
                ? "give the column a type that holds it in schema (TIMESTAMPTZ for an offset),"
                        + " or set a CSV's dateFormat"
                : "give the column a type that holds it in schema"
                        + (isText() ? ", or set a CSV's nullValue, decimalSeparator or thousandsSeparator" : "");
        return "' of the column " + field.name() + " does not fit " + type + "; " + remedy;
    }

    private boolean isText() {
        return stored.equals(Shape.Leaf.TEXT.type());
    }

    private TextCast text() {
        return new TextCast(field);
    }
}
