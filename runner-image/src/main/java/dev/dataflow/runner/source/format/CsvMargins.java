package dev.dataflow.runner.source.format;

import dev.dataflow.runner.source.row.Row;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Recognises the rows that people put around a table's data. A likeness is only ever a reason to ask. */
final class CsvMargins {
    private static final Pattern NUMBER = Pattern.compile("[-+(]?\\p{Sc}?\\h?\\d[\\d.,'\\h]*[\\p{Sc}%)]?");
    private static final Pattern TOTALS = Pattern.compile(
            "(?iu)(?:(?:grand |sub-?)?totals?|total général|totale|totaal|totalt|sum|summe|summa|suma|gesamt(?:summe)?"
                    + "|razem|итого|合計|合计|总计)\\h?:?");
    private static final Pattern MISSING =
            Pattern.compile("(?i)|n/?a|nan|-?inf(?:inity)?|null|none|unknown|\\\\N|[-?.]+");
    private static final Pattern BRACKETED = Pattern.compile("[\\[(].*[\\])]");

    private CsvMargins() {}

    /** A word such as Total, and then nothing but numbers. */
    static boolean looksLikeTotals(Row row) {
        List<String> cells = IntStream.range(0, row.width())
                .mapToObj(column -> cell(row, column))
                .filter(cell -> !cell.isEmpty())
                .toList();
        return cells.size() > 1
                && TOTALS.matcher(cells.get(0)).matches()
                && cells.stream().skip(1).allMatch(CsvMargins::isNumber);
    }

    /**
     * Whether the first of some rows has no number, and words above columns of numbers. A single word may be a stray
     * value, unless it is in brackets or alone in its row.
     *
     * @param isOpen whether a column's type is still to be inferred
     */
    static boolean startsWithUnits(List<Row> rows, IntPredicate isOpen, String nullValue) {
        if (rows.size() < 3 || rows.get(0).width() < 2) {
            return false;
        }
        Row first = rows.get(0);
        List<Integer> filled = IntStream.range(0, first.width())
                .filter(column -> !MISSING.matcher(cell(first, column)).matches()
                        && !cell(first, column).equals(nullValue))
                .boxed()
                .toList();
        if (filled.stream().anyMatch(column -> isNumber(cell(first, column)))) {
            return false;
        }
        List<Integer> units = filled.stream()
                .filter(column -> isOpen.test(column) && holdsNumbers(rows.subList(1, rows.size()), column, nullValue))
                .toList();
        return units.size() > 1
                || (units.size() == 1
                        && (filled.size() == 1
                                || BRACKETED.matcher(cell(first, units.get(0))).matches()));
    }

    private static boolean holdsNumbers(List<Row> rows, int column, String nullValue) {
        Supplier<Stream<String>> values = () ->
                rows.stream().map(row -> cell(row, column)).filter(cell -> !cell.isEmpty() && !cell.equals(nullValue));
        return values.get().allMatch(CsvMargins::isNumber) && values.get().count() > 1;
    }

    private static String cell(Row row, int column) {
        return column < row.width() ? row.cell(column).strip() : "";
    }

    private static boolean isNumber(String cell) {
        return NUMBER.matcher(cell).matches();
    }
}
