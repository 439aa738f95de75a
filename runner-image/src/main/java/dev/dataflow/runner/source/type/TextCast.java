package dev.dataflow.runner.source.type;

import static java.util.stream.Collectors.joining;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.duckdb.Sql;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Casts text to a field's type. DuckDB's own casts round numbers and drop times and offsets without a word, so a
 * declared type also gets a condition that tells whether a value survives.
 */
record TextCast(Field field) {
    private static final Pattern EXACT_NUMBER =
            Pattern.compile("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM|DECIMAL.*");
    private static final Pattern UNCHECKABLE =
            Pattern.compile("(?s)(?!MAP\\(VARCHAR, (VARCHAR|JSON)\\)$)(MAP|UNION)\\(.*|.*]");
    private static final Pattern SCALE = Pattern.compile(",(\\d+)\\)");
    private static final String DAY = "\\d{4}[-/]\\d\\d?[-/]\\d\\d?";
    private static final String ZERO_OFFSET = "(?:Z| UTC| ?[+-]00(?::?00)?)?";

    String convert(String text) {
        if (!(field.shape() instanceof Shape.Leaf leaf)) {
            return Sql.cast(text, field.shape().sql());
        }
        String converted = Sql.cast(standard(leaf, prepared(leaf, text)), leaf.type());
        return field.declared() && usualPattern(leaf).isPresent()
                ? "coalesce(" + tryCast(text, leaf) + ", " + converted + ")"
                : converted;
    }

    String fits(String text) {
        if (field.shape() instanceof Shape.Leaf leaf) {
            String fits = fits(leaf, prepared(leaf, text), 0);
            return usualPattern(leaf)
                    .map(usual -> "CASE WHEN " + matches(text, usual) + " THEN " + tryCast(text, leaf) + " IS NOT NULL"
                            + likeSample(leaf, text) + " ELSE " + fits + " END")
                    .orElse(fits);
        }
        Shape ofText = field.shape().mapLeaves(leaf -> leaf.isDocument() ? leaf : Shape.Leaf.TEXT);
        TextCast inner = new TextCast(new Field(field.name(), field.shape(), Spelling.STANDARD, true, field.sampled()));
        return "TRY(" + inner.fits(field.shape(), Sql.cast(text, ofText.sql()), 0) + ")";
    }

    /** The value of a text that plainly fits, with one test and one cast; NULL for any other. */
    Optional<String> usual(String text) {
        return field.shape() instanceof Shape.Leaf leaf
                ? usualPattern(leaf)
                        .map(usual -> "CASE WHEN " + matches(text, usual) + likeSample(leaf, text) + " THEN "
                                + tryCast(text, leaf) + " END")
                : Optional.empty();
    }

    /** Texts that lose nothing if they cast at all. Nearly all are such, and this test is several times quicker. */
    private Optional<String> usualPattern(Shape.Leaf leaf) {
        Spelling spelling = field.spelling();
        if (isNumber(leaf) && spelling.hasStandardNumbers()) {
            Matcher scale = SCALE.matcher(leaf.type());
            return Optional.of(
                    switch (leaf.type()) {
                        case "FLOAT" -> "-?\\d{1,7}(?:\\.\\d{1,20})?";
                        case "DOUBLE" -> "-?\\d{1,15}(?:\\.\\d{1,20})?";
                        default -> "-?\\d+(?:\\.\\d{0," + (scale.find() ? scale.group(1) : "0") + "})?";
                    });
        }
        if (leaf.type().equals("BOOLEAN")) {
            return Optional.of("[A-Za-z01]+");
        }
        return spelling.dateFormats().isEmpty() ? timePattern(leaf) : Optional.empty();
    }

    private static String tryCast(String text, Shape.Leaf leaf) {
        return "TRY_CAST(" + text + " AS " + leaf.type() + ")";
    }

    /** Spaces around a declared number or date are no part of it, and an empty text can only mean NULL. */
    private String prepared(Shape.Leaf leaf, String text) {
        boolean isScalar = isNumber(leaf) || isDate(leaf) || leaf.type().matches("BOOLEAN|TIME|UUID");
        return field.declared() && isScalar ? "nullif(trim(" + text + "), '')" : text;
    }

    private String standard(Shape.Leaf leaf, String text) {
        Spelling spelling = field.spelling();
        if (isNumber(leaf)) {
            return spelling.standardNumber(text);
        }
        if (!isDate(leaf) || spelling.dateFormats().isEmpty()) {
            return text;
        }
        String parsed = spelling.parseDate(text);
        if (!field.declared()) {
            return parsed;
        }
        // One dateFormat serves all columns, of which others may be in ISO 8601, unless the two could be confused.
        String iso = spelling.dateFormats().get(0).matches("%Y.%d.*") ? "'?' || " + text : text;
        return "coalesce("
                + Sql.cast(
                        "CASE WHEN " + Candidate.isFullDate(parsed, text, spelling) + " THEN " + parsed + " END",
                        "VARCHAR")
                + ", " + iso + ")";
    }

    private String fits(Shape shape, String value, int depth) {
        String fits;
        if (shape instanceof Shape.ListOf list) {
            String item = "item" + depth;
            fits = "len(list_filter(" + value + ", lambda " + item + ": " + fits(list.element(), item, depth + 1)
                    + " IS NOT TRUE)) = 0";
        } else if (shape instanceof Shape.Struct struct) {
            fits = struct.members().stream()
                    .map(member -> fits(
                            member.shape(), "struct_extract(" + value + ", " + Sql.text(member.name()) + ")", depth))
                    .collect(joining(" AND "));
        } else {
            fits = leafFits((Shape.Leaf) shape, value);
        }
        return "(" + value + " IS NULL OR (" + fits + "))";
    }

    private String leafFits(Shape.Leaf leaf, String written) {
        if (UNCHECKABLE.matcher(leaf.type()).matches()) {
            throw new DataflowException(
                    FailureCode.INVALID_JOB,
                    "schema: text cannot be checked against " + leaf.type() + ", the type of " + field.name()
                            + "; declare a list, a STRUCT, JSON or MAP(VARCHAR, VARCHAR)");
        }
        String text = standard(leaf, written);
        String value = tryCast(text, leaf);
        String printed = Sql.cast(value, "VARCHAR");
        String isExact =
                "CASE WHEN " + printed + " = " + text + " THEN true ELSE " + exactness(leaf, text, value) + " END";
        return value + " IS NOT NULL" + (leaf.isDocument() ? "" : " AND " + isExact)
                + (isNumber(leaf) ? separatorsFit(written) : "") + likeSample(leaf, written);
    }

    /** Nobody has said of a sampled column that 007 is a number, NO a boolean, or that digits may be rounded. */
    private String likeSample(Shape.Leaf leaf, String text) {
        if (!field.sampled()) {
            return "";
        }
        if (isNumber(leaf)) {
            return " AND NOT " + matches(text, "(?:\\+|-?0\\d).*")
                    + (leaf.type().equals("DOUBLE") ? " AND " + Candidates.isDouble(standard(leaf, text)) : "");
        }
        if (leaf.type().equals("BOOLEAN")) {
            return " AND " + matches(text, "(?i:true|false)");
        }
        boolean hasOffset = leaf.type().endsWith("TIME ZONE")
                && field.spelling().dateFormats().isEmpty();
        return hasOffset ? " AND " + matches(text, ".*:.*" + Candidates.OFFSET) : "";
    }

    /** For a text that casts, but is not how DuckDB prints the result. */
    private static String exactness(Shape.Leaf leaf, String text, String value) {
        String type = leaf.type();
        if (EXACT_NUMBER.matcher(type).matches()) {
            return sameDigits(text, value);
        }
        if (isNumber(leaf)) {
            // Whoever declares a float accepts the nearest one for a fraction, but not another whole number.
            return "CASE WHEN isfinite(" + value + ") AND " + value + " <> 0 AND NOT " + matches(text, "[+-]?\\d+")
                    + " THEN true ELSE " + sameDigits(text, value) + " END";
        }
        return timePattern(leaf).map(pattern -> matches(text, pattern)).orElse("true");
    }

    /** The texts of which a type of date or time keeps every part. */
    private static Optional<String> timePattern(Shape.Leaf leaf) {
        return Optional.ofNullable(
                switch (leaf.type()) {
                    case "DATE" -> DAY + "(?:[T ]00:00(?::00(?:\\.0*)?)?" + ZERO_OFFSET + ")?";
                    case "TIME" -> time(6);
                    case "TIME_NS" -> time(9);
                    case "TIMESTAMP_S" -> timestamp(0, ZERO_OFFSET);
                    case "TIMESTAMP_MS" -> timestamp(3, ZERO_OFFSET);
                    case "TIMESTAMP" -> timestamp(6, ZERO_OFFSET);
                    case "TIMESTAMP_NS" -> timestamp(9, ZERO_OFFSET);
                    case "TIMESTAMP WITH TIME ZONE" -> timestamp(6, "(?:[^\\d.].*)?");
                    default -> null;
                });
    }

    /** Under a decimal comma, 1.5 is neither 1.5 nor 15. */
    private String separatorsFit(String text) {
        Spelling spelling = field.spelling();
        if (spelling.hasStandardNumbers()) {
            return "";
        }
        String whole = spelling.thousands().isEmpty() ? "\\d*" : "(?:\\d*|" + spelling.groupedPattern() + ")";
        return " AND " + matches(text, "[+-]?" + whole + "(?:" + spelling.fractionPattern() + ")?(?:[eE][+-]?\\d+)?");
    }

    private static String time(int digits) {
        return "\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{0," + digits + "}0*)?)?";
    }

    private static String timestamp(int digits, String offset) {
        return DAY + "(?:[T ]" + time(digits) + offset + ")?";
    }

    /** Whether a number has the significant digits of its text, and so was not rounded. */
    static String sameDigits(String text, String number) {
        return digits(text) + " = " + digits(Sql.cast(number, "VARCHAR"));
    }

    private static String digits(String text) {
        return "trim(regexp_replace(" + text + ", '[eE].*|\\D', '', 'g'), '0')";
    }

    static String matches(String text, String pattern) {
        return "regexp_full_match(" + text + ", " + Sql.text(pattern) + ")";
    }

    private static boolean isNumber(Shape.Leaf leaf) {
        return EXACT_NUMBER.matcher(leaf.type()).matches() || leaf.type().matches("FLOAT|DOUBLE");
    }

    private static boolean isDate(Shape.Leaf leaf) {
        return leaf.type().matches("DATE|TIMESTAMP[A-Z_ ]*");
    }
}
