package dev.dataflow.runner.source.type;

import dev.dataflow.runner.duckdb.Sql;
import java.util.List;

/**
 * How the numbers and dates of a column are written.
 *
 * @param thousands empty if digits are not grouped; a space stands for the unbreakable ones too
 * @param dateFormats for {@code strptime}; none for ISO 8601
 */
public record Spelling(String decimal, String thousands, List<String> dateFormats) {
    public static final Spelling STANDARD = new Spelling(".", "", List.of());

    private static final String SPACES = " \u00a0\u202f";

    public static Spelling numbers(String decimal, String thousands) {
        return new Spelling(decimal, thousands, List.of());
    }

    static Spelling dates(String... formats) {
        return new Spelling(".", "", List.of(formats));
    }

    boolean hasStandardNumbers() {
        return decimal.equals(".") && thousands.isEmpty();
    }

    /** A regular expression for a whole number. One with a leading zero or a plus sign is a code, not a number. */
    String wholePattern() {
        return "-?(?:0|[1-9]\\d*" + (thousands.isEmpty() ? "" : "|" + groupedPattern()) + ")";
    }

    String groupedPattern() {
        return "[1-9]\\d{0,2}(?:" + (thousands.equals(" ") ? "[" + SPACES + "]" : literal(thousands)) + "\\d{3})+";
    }

    String fractionPattern() {
        return literal(decimal) + "\\d+";
    }

    /** A number's text with a point and no groups. */
    String standardNumber(String text) {
        String ungrouped = text;
        for (int separator :
                (thousands.equals(" ") ? SPACES : thousands).codePoints().toArray()) {
            ungrouped = "replace(" + ungrouped + ", " + Sql.text(Character.toString(separator)) + ", '')";
        }
        return decimal.equals(".") ? ungrouped : "replace(" + ungrouped + ", " + Sql.text(decimal) + ", '.')";
    }

    /** The timestamp that a text spells in one of the formats, or NULL. */
    String parseDate(String text) {
        return "try_strptime(" + text + ", " + Sql.texts(dateFormats) + ")";
    }

    static String literal(String separator) {
        return "\\x{" + Integer.toHexString(separator.codePointAt(0)) + "}";
    }
}
