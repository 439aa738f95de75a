package dev.dataflow.runner.source.type;

import dev.dataflow.runner.duckdb.Sql;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * One way to read a column of text.
 *
 * @param pattern what every value looks like, in the syntax that Java and DuckDB share
 * @param exact from a value that looks so, the condition that it converts without loss
 * @param type from the values, an aggregate that gives the column's type, or NULL if they do not bear it out
 */
public record Candidate(
        Kind kind, Spelling spelling, Pattern pattern, UnaryOperator<String> exact, UnaryOperator<String> type) {
    public enum Kind {
        BOOLEAN,
        WHOLE,
        FRACTION,
        TIME
    }

    static Candidate of(Kind kind, String type, Spelling spelling, String pattern, UnaryOperator<String> exact) {
        return new Candidate(kind, spelling, Pattern.compile(pattern), exact, value -> Sql.text(type));
    }

    Candidate withType(UnaryOperator<String> aggregate) {
        return new Candidate(kind, spelling, pattern, exact, aggregate);
    }

    boolean resembles(String value) {
        return pattern.matcher(value).matches();
    }

    String fits(String value) {
        return "CASE WHEN " + TextCast.matches(value, pattern.pattern()) + " THEN " + exact.apply(value) + " END";
    }

    /** Whether the other could give the same text another value. */
    boolean rivals(Candidate other) {
        if (kind == Kind.TIME || other.kind == Kind.TIME) {
            return kind == other.kind
                    && pattern.pattern().equals(other.pattern.pattern())
                    && !spelling.equals(other.spelling);
        }
        boolean isPlainWhole = kind == Kind.WHOLE && spelling.thousands().isEmpty();
        return !isPlainWhole && !spelling.decimal().equals(other.spelling.decimal());
    }

    /** {@code strptime} takes 20 for the year 20, and finds a date in any few digits. */
    static String isFullDate(String parsed, String text, Spelling spelling) {
        String format = spelling.dateFormats().get(0);
        return "year(" + parsed + ") >= 1000"
                + (format.matches("(%[A-Za-z])+")
                        ? " AND strftime(" + parsed + ", " + Sql.text(format) + ") = " + text
                        : "");
    }
}
