package dev.dataflow.runner.source.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.runner.source.row.Grid;
import dev.dataflow.runner.source.row.Row;
import dev.dataflow.runner.source.row.Syntax;
import org.jspecify.annotations.Nullable;

/**
 * The table in a CSV file.
 *
 * @param padded whether a space follows each delimiter, and is no part of the value
 * @param nullValue empty if only an empty field is NULL
 * @param skipsEmptyRows whether a row without any value is nothing, rather than a row of NULLs
 * @param totalsRow whether the last row holds totals; if that is unknown, one that looks so has a fault
 */
public record CsvGrid(
        Syntax syntax,
        int width,
        long linesAbove,
        boolean padded,
        String nullValue,
        boolean skipsEmptyRows,
        @Nullable Boolean totalsRow)
        implements Grid {
    @Override
    public boolean skips(Row row) {
        if (row.isBlank()) {
            return skipsEmptyRows || width > 1;
        }
        return skipsEmptyRows && isNullFrom(row, 0);
    }

    @Override
    public boolean dropsLastRow() {
        return Boolean.TRUE.equals(totalsRow);
    }

    /** This table in a span that ends before any row of totals. */
    CsvGrid withoutTotals() {
        return dropsLastRow() ? new CsvGrid(syntax, width, linesAbove, padded, nullValue, skipsEmptyRows, false) : this;
    }

    @Override
    public @Nullable String fault(Row row, Place place) {
        if (place == Place.BEFORE_GAP && !Boolean.FALSE.equals(totalsRow) && CsvMargins.looksLikeTotals(row)) {
            return "the row looks like totals, and others follow it; remove those, or set totalsRow to false if it is data";
        }
        if (place == Place.LAST && totalsRow == null && CsvMargins.looksLikeTotals(row)) {
            return "the last row looks like totals; set totalsRow to true to leave it out, or to false if it is data";
        }
        // Some programs end each row with a delimiter.
        if (row.width() >= width && isNullFrom(row, width)) {
            return null;
        }
        return "the row has " + row.width() + (row.width() == 1 ? " field" : " fields") + ", but the table has " + width
                + "; correct the row, or set delimiter, or skipLines if other lines stand above the header";
    }

    private boolean isNullFrom(Row row, int first) {
        for (int column = first; column < row.width(); column++) {
            if (value(row, column) != null) {
                return false;
            }
        }
        return true;
    }

    @Override
    public byte @Nullable [] value(Row row, int column) {
        byte[] value = row.value(column, padded && column > 0);
        boolean isNull = value.length == 0 || (!nullValue.isEmpty() && nullValue.equals(new String(value, UTF_8)));
        return isNull && !row.isQuoted(column) ? null : value;
    }
}
