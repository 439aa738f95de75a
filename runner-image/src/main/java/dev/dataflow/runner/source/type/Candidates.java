package dev.dataflow.runner.source.type;

import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.type.Candidate.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The ways in which text may be read as something else, each list with the most fitting first. */
public final class Candidates {
    private static final String DAY = "\\d{4}-\\d\\d-\\d\\d";
    private static final String MINUTE = "(?:[01]\\d|2[0-3]):\\d\\d";
    private static final String SECOND = ":\\d\\d(?:\\.\\d{1,6}0*)?";
    private static final String TIME_OF_DAY = "[T ]" + MINUTE + "(?:" + SECOND + ")?";
    static final String OFFSET = "(?:Z|[+-]\\d\\d(?::?\\d\\d)?)";
    private static final String NOT_FINITE = "(?i:-?(?:nan|inf|infinity))";

    /** A double holds any number with this many digits. */
    private static final int DOUBLE_DIGITS = 15;

    private static final int DECIMAL_DIGITS = 38;

    public static final List<Candidate> ISO_TIMES = List.of(
            iso("DATE", DAY),
            iso("TIMESTAMP", DAY + "(?:" + TIME_OF_DAY + ")?"),
            iso("TIMESTAMP WITH TIME ZONE", DAY + TIME_OF_DAY + OFFSET),
            iso("TIME", MINUTE + SECOND));

    /** For values that are known to be numbers. */
    public static final List<Candidate> NUMBERS = numbers(Spelling.STANDARD, true);

    /** What programs write. */
    public static final List<Candidate> STANDARD = standard(List.of(Spelling.STANDARD));

    private Candidates() {}

    /**
     * What people and spreadsheets write.
     *
     * @param dateFormats the user's own; with none, the common ones
     * @param withFractions further spellings, which count only where some value has a fraction: 123 456 789 is as
     *     likely a phone's number
     */
    public static List<Candidate> spelled(
            List<Spelling> numbers, List<Spelling> withFractions, List<String> dateFormats) {
        List<Candidate> all = new ArrayList<>();
        for (String format : dateFormats) {
            String type = format.matches("(?s).*%[zZ].*")
                    ? "TIMESTAMP WITH TIME ZONE"
                    : format.contains("%n")
                            ? "TIMESTAMP_NS"
                            : format.matches("(?s).*%-?[HIMSfgcXT].*") ? "TIMESTAMP" : "DATE";
            all.add(formatted(type, ".*\\d.*", format));
        }
        all.addAll(standard(numbers));
        for (Spelling spelling : withFractions) {
            numbers(spelling, false).stream()
                    .filter(candidate -> candidate.kind() == Kind.FRACTION)
                    .map(candidate -> candidate.withType(
                            text -> "CASE WHEN bool_or(contains(" + text + ", " + Sql.text(spelling.decimal())
                                    + ")) THEN " + candidate.type().apply(text) + " END"))
                    .forEach(all::add);
        }
        if (dateFormats.isEmpty()) {
            commonDates(all, "\\d{4}/\\d\\d?/\\d\\d?", "%Y/%m/%d");
            commonDates(all, "\\d\\d?\\.\\d\\d?\\.\\d{4}", "%d.%m.%Y");
            commonDates(all, "\\d\\d?/\\d\\d?/\\d{4}", "%d/%m/%Y", "%m/%d/%Y");
            commonDates(all, "\\d\\d?-\\d\\d?-\\d{4}", "%d-%m-%Y", "%m-%d-%Y");
            commonDates(all, "\\d\\d?-[A-Za-z]{3}-\\d{4}", "%d-%b-%Y");
            commonDates(all, "\\d\\d? [A-Za-z]{3,9} \\d{4}", "%d %b %Y", "%d %B %Y");
            commonDates(all, "[A-Za-z]{3,9} \\d\\d?, \\d{4}", "%b %d, %Y", "%B %d, %Y");
        }
        return all;
    }

    public static List<Candidate> wholes(Spelling spelling) {
        return numbers(spelling, false).stream()
                .filter(candidate -> candidate.kind() == Kind.WHOLE)
                .toList();
    }

    private static List<Candidate> standard(List<Spelling> numbers) {
        return Stream.of(
                        Stream.of(Candidate.of(
                                Kind.BOOLEAN, "BOOLEAN", Spelling.STANDARD, "(?i:true|false)", text -> "true")),
                        numbers.stream().flatMap(spelling -> numbers(spelling, false).stream()),
                        ISO_TIMES.stream())
                .flatMap(candidates -> candidates)
                .toList();
    }

    private static List<Candidate> numbers(Spelling spelling, boolean areKnownNumbers) {
        String whole = spelling.wholePattern();
        String fraction = spelling.fractionPattern();
        String fixed = whole + "(?:" + fraction + ")?|-?" + fraction;
        // 2310009E13 is an identifier: no program writes a number with that many digits before an exponent.
        String scientific = "-?\\d" + (areKnownNumbers ? "+" : "") + "(?:" + fraction + ")?[eE][+-]?\\d+";
        UnaryOperator<String> standard = spelling::standardNumber;
        Candidate floating = Candidate.of(
                Kind.FRACTION,
                "DOUBLE",
                spelling,
                fixed + "|" + scientific + "|" + NOT_FINITE,
                text -> isDouble(standard.apply(text)));
        return List.of(
                Candidate.of(Kind.WHOLE, "BIGINT", spelling, whole, text -> casts(standard.apply(text), "BIGINT")),
                Candidate.of(
                        Kind.WHOLE,
                        "DECIMAL(38,0)",
                        spelling,
                        whole,
                        text -> casts(standard.apply(text), "DECIMAL(38,0)")),
                areKnownNumbers ? floating : floating.withType(Candidates::doubleUnlessWords),
                Candidate.of(Kind.FRACTION, "DECIMAL", spelling, fixed, text -> "true")
                        .withType(text -> decimalType(standard.apply(text))));
    }

    /** A condition: whether the nearest double prints as the same number. */
    public static String isDouble(String text) {
        return "CASE WHEN strlen(" + text + ") <= " + DOUBLE_DIGITS + " AND NOT contains(lower(" + text
                + "), 'e') THEN true WHEN " + Sql.cast(tryDouble(text), "VARCHAR") + " = " + text + " THEN true ELSE "
                + TextCast.sameDigits(text, tryDouble(text)) + " END";
    }

    private static String tryDouble(String text) {
        return "TRY_CAST(" + text + " AS DOUBLE)";
    }

    /** "Nan" is also a name and "1E5" a code, so they are numbers only among others. */
    private static String doubleUnlessWords(String text) {
        return "CASE WHEN bool_or(CASE WHEN contains(" + text + ", '.') THEN true ELSE NOT "
                + TextCast.matches(text, NOT_FINITE + "|\\d[eE]\\d+") + " END) THEN 'DOUBLE' END";
    }

    private static String decimalType(String text) {
        String before = "max(strlen(ltrim(split_part(" + text + ", '.', 1), '-0')))";
        String after = "max(strlen(split_part(" + text + ", '.', 2)))";
        return "CASE WHEN " + before + " + " + after + " <= " + DECIMAL_DIGITS + " THEN 'DECIMAL(" + DECIMAL_DIGITS
                + ",' || " + after + " || ')' END";
    }

    private static Candidate iso(String type, String pattern) {
        return Candidate.of(Kind.TIME, type, Spelling.STANDARD, pattern, text -> casts(text, type));
    }

    private static void commonDates(List<Candidate> all, String pattern, String... formats) {
        for (String format : formats) {
            all.add(formatted("DATE", pattern, format));
        }
        for (String format : formats) {
            all.add(formatted(
                    "TIMESTAMP",
                    pattern + "(?: \\d\\d?:\\d\\d(?::\\d\\d)?)?",
                    format + " %H:%M:%S",
                    format + " %H:%M",
                    format));
        }
    }

    private static Candidate formatted(String type, String pattern, String... formats) {
        Spelling spelling = Spelling.dates(formats);
        return Candidate.of(
                Kind.TIME,
                type,
                spelling,
                pattern,
                text -> Candidate.isFullDate(spelling.parseDate(text), text, spelling));
    }

    private static String casts(String text, String type) {
        return "TRY_CAST(" + text + " AS " + type + ") IS NOT NULL";
    }
}
