package dev.dataflow.runner.source.row;

import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import java.io.IOException;

/**
 * Finds where rows start in the middle of a file, without reading what comes before.
 *
 * <p>A line starts either a row or inside quotes. Both readings are followed until one breaks the rules, or until they
 * end a row at the same byte. In a sound file the true reading breaks none, so the answer is right; the limit on a
 * row's length ends the search where there are no quotes. In a broken file it may be wrong, which {@link Cursor} finds
 * out: the range before it then does not end with a row.
 */
record RowStarts(Input input, InputFile file, Syntax syntax) {
    /** A start at or after an offset above 0, or the file's end. In a sound file, a later offset gives none earlier. */
    long from(long offset) throws IOException {
        long line;
        try (RowReader lines = open(offset - 1, syntax.delimiter().isEmpty() ? Syntax.LINES : Syntax.ANY_LINES)) {
            lines.next();
            line = lines.offset();
        }
        if (syntax.quote().isEmpty()) {
            return line;
        }
        try (RowReader outside = open(line, syntax);
                RowReader inside = open(line, syntax).inQuotes()) {
            if (!readsSoundRow(inside)) {
                return line;
            }
            long afterQuotes = inside.offset();
            while (outside.offset() != inside.offset()) {
                boolean insideIsBehind = inside.offset() < outside.offset();
                if (!readsSoundRow(insideIsBehind ? inside : outside)) {
                    return insideIsBehind ? line : afterQuotes;
                }
            }
            return inside.offset();
        }
    }

    private static boolean readsSoundRow(RowReader reader) throws IOException {
        Row row = reader.next();
        return row != null && row.flaw() == Row.Flaw.NONE;
    }

    RowReader open(long offset) throws IOException {
        return open(offset, syntax);
    }

    private RowReader open(long offset, Syntax as) throws IOException {
        return new RowReader(input.openUtf8(file, offset), offset, as);
    }
}
