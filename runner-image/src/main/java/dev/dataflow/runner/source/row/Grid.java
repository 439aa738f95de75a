package dev.dataflow.runner.source.row;

import org.jspecify.annotations.Nullable;

/** What the rows of a file mean. */
public interface Grid {
    /** Where a row of data stands. */
    enum Place {
        WITHIN,
        /** An empty row follows, and then more data, as a spreadsheet's footnotes are. */
        BEFORE_GAP,
        LAST
    }

    Syntax syntax();

    int width();

    /** The number of lines above the first row of data. */
    long linesAbove();

    /** Whether a row stands for nothing. */
    boolean skips(Row row);

    /** Whether the last row that is not skipped is no data either. */
    boolean dropsLastRow();

    /** Why a row of UTF-8 cannot be read, and what to do; null if it can. */
    @Nullable
    String fault(Row row, Place place);

    /** A value of a row that has no fault. */
    byte @Nullable [] value(Row row, int column);

    /** Each line is one value. */
    record OfLines(Syntax syntax, boolean skipsBlankLines) implements Grid {

        @Override
        public int width() {
            return 1;
        }

        @Override
        public long linesAbove() {
            return 0;
        }

        @Override
        public boolean skips(Row row) {
            return skipsBlankLines && row.isBlank();
        }

        @Override
        public boolean dropsLastRow() {
            return false;
        }

        @Override
        public @Nullable String fault(Row row, Place place) {
            return null;
        }

        @Override
        public byte[] value(Row row, int column) {
            return row.written();
        }
    }
}
