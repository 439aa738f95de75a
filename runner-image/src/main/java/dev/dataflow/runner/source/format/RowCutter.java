package dev.dataflow.runner.source.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.dataflow.model.spec.Format;
import dev.dataflow.runner.source.file.Compression;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.row.Cells;
import dev.dataflow.runner.source.row.Grid;
import dev.dataflow.runner.source.row.Row;
import dev.dataflow.runner.source.row.RowReader;
import dev.dataflow.runner.source.row.Syntax;
import java.io.IOException;
import java.io.InputStream;

/** Finds the whole rows of a file of text that may still be written. */
record RowCutter(Input input, InputFile file, Format format, Grid grid) {
    private static final int SEARCH_BYTES = 16 << 10;

    /**
     * Rows that can be read.
     *
     * @param isLast whether the file holds no more
     */
    record Cut(long start, long end, long endLine, boolean isLast) {}

    /**
     * The rows from a mark on, up to the first that ends after so many bytes.
     *
     * @param countsLines whether to go through all of them, even where any line break ends a row
     */
    Cut cut(Mark from, long maxBytes, Quiet quiet, boolean countsLines) throws IOException {
        long start = afterLineEnd(from.offset());
        long limit = start + Math.min(maxBytes, Long.MAX_VALUE - start);
        boolean skips = !countsLines && input.folder().isPlain(file) && format != Format.CSV;
        long end = skips ? lastLineStart(start, Math.min(limit, file.size())) : start;
        long endLine = from.line();

        try (RowReader rows = new RowReader(open(end), end, grid.syntax()).atLine(endLine)) {
            long rowStart = end;
            for (Row row = rows.next(); row != null; row = rows.next()) {
                if (row.flaw() == Row.Flaw.TOO_LONG) {
                    throw input.folder()
                            .badData(file, "byte " + rowStart, requireNonNull(Cells.flaw(row, input.folder())));
                }
                boolean isFull = end >= limit && (skips || endLine > grid.linesAbove() + 1);
                if (isFull || !(rows.endsWithBreak(row) || isWhole(row, quiet))) {
                    return new Cut(start, end, endLine, false);
                }
                // A row that may hold totals is known to be data only once another follows it.
                if (!grid.dropsLastRow()) {
                    end = rows.offset();
                    endLine = rows.line();
                } else if (!grid.skips(row)) {
                    end = rowStart;
                    endLine = row.line();
                }
                rowStart = rows.offset();
            }
        }
        return new Cut(start, end, endLine, true);
    }

    /** Whether a row after which the file ends without a line break is all there will be of it. */
    private boolean isWhole(Row row, Quiet quiet) {
        if (format == Format.JSON) {
            return quiet == Quiet.ABANDONED || JsonOutline.isObject(row.written());
        }
        boolean isShort = row.flaw() != Row.Flaw.NONE || row.width() < grid.width();
        boolean hasTrailer = file.compression() != Compression.NONE;
        return quiet.reaches(isShort ? Quiet.ABANDONED : hasTrailer ? Quiet.PAUSED : Quiet.FINISHED);
    }

    /** A row that was read before its line break had been written still owns that. */
    private long afterLineEnd(long offset) throws IOException {
        if (offset == 0) {
            return 0;
        }
        String around;
        try (InputStream text = open(offset - 1)) {
            around = new String(text.readNBytes(3), ISO_8859_1);
        }
        if (around.length() < 2 || around.startsWith("\n")) {
            return offset;
        }
        if (around.startsWith("\r")) {
            return around.charAt(1) == '\n' ? offset + 1 : offset;
        }
        if (around.startsWith("\r\n", 1)) {
            return offset + 2;
        }
        if (around.charAt(1) == '\n' || around.charAt(1) == '\r') {
            return offset + 1;
        }
        if (format == Format.JSON) {
            return offset;
        }
        throw input.folder()
                .changedAfterReading(file, "went on in its last line, which had long had no line break and was read");
    }

    private long lastLineStart(long from, long to) throws IOException {
        for (long end = to; end > from; end -= SEARCH_BYTES) {
            long start = Math.max(from, end - SEARCH_BYTES);
            try (InputStream text = open(start)) {
                String bytes = new String(text.readNBytes((int) (end - start)), ISO_8859_1);
                int found = Math.max(
                        bytes.lastIndexOf('\n'), grid.syntax().equals(Syntax.LINES) ? -1 : bytes.lastIndexOf('\r'));
                if (found >= 0) {
                    return start + found + 1;
                }
            }
        }
        return from;
    }

    private InputStream open(long offset) throws IOException {
        return input.openUtf8(file, offset);
    }
}
