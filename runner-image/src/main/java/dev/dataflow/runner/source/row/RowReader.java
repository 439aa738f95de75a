package dev.dataflow.runner.source.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.runner.source.file.Blocks;
import dev.dataflow.runner.source.row.Row.Flaw;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the rows of UTF-8 text. Rows share its buffers, so it never writes to one twice. */
public final class RowReader implements Closeable {
    private static final int FIRST_BYTES = 2 << 10;
    private static final int BLOCK_BYTES = 256 << 10;

    /** More than a delimiter or a line end has. */
    private static final int LOOKAHEAD = 8;

    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private final InputStream stream;
    private final byte[] delimiter;
    private final Quoting quoting;
    private final int firstOfDelimiter;
    private byte[] bytes = {};
    private int[] bounds = new int[32];
    private int position;
    private int limit;
    private long offsetOfBytes;
    private boolean ended;
    private boolean inQuotes;
    private long line = 1;
    private int breaks;

    /** Negative unless all of the row's bytes are ASCII. */
    private int allBits;

    /** Takes a stream that stands at an offset in its file. */
    public RowReader(InputStream stream, long offset, Syntax syntax) {
        this.stream = stream;
        this.offsetOfBytes = offset;
        this.delimiter = syntax.delimiter().getBytes(UTF_8);
        this.quoting = Quoting.of(syntax);
        this.firstOfDelimiter = delimiter.length == 0 ? Quoting.NO_BYTE : delimiter[0];
    }

    /** Takes the text to start in the middle of a quoted field. */
    RowReader inQuotes() {
        inQuotes = true;
        return this;
    }

    /** Counts lines from this one on. */
    public RowReader atLine(long first) {
        line = first;
        return this;
    }

    /** Whether a line break follows the row that was read last. */
    public boolean endsWithBreak(Row last) {
        return last.flaw() != Flaw.OPEN_QUOTE && position > last.start() + last.length();
    }

    /** Where in the file the next row starts. */
    public long offset() {
        return offsetOfBytes + position;
    }

    /** The line on which the next row starts. */
    public long line() {
        return line;
    }

    /** The next row. After one that is too long, there is none. */
    public @Nullable Row next() throws IOException {
        while (position < limit || !ended) {
            Row row = parse();
            if (row == null
                    ? limit - position > Blocks.MAX_LINE_BYTES + LOOKAHEAD
                    : row.length() > Blocks.MAX_LINE_BYTES) {
                position = limit;
                ended = true;
                return new Row(bytes, new int[2], quoting, row == null ? line : row.line(), 0, Flaw.TOO_LONG, true);
            }
            if (row != null) {
                return row;
            }
            fill();
        }
        return null;
    }

    /** Adds the row that was read last, with its line end. */
    public void copy(Row last, ByteArrayOutputStream to) {
        to.write(bytes, last.start(), position - last.start());
    }

    /** The row at the position, unless more bytes are needed to tell its end. */
    private @Nullable Row parse() {
        Flaw flaw = Flaw.NONE;
        int count = 0;
        int at = position;
        breaks = 0;
        allBits = 0;
        while (true) {
            if (count == bounds.length) {
                bounds = Arrays.copyOf(bounds, 2 * count);
            }
            int content = inQuotes && count == 0 ? at : afterOpeningQuote(at);
            bounds[count++] = at;
            if (content < 0) {
                at = fieldEnd(at);
            } else {
                int closed = afterClosingQuote(content);
                at = closed < 0 ? limit : fieldEnd(closed);
                flaw = closed < 0 ? Flaw.OPEN_QUOTE : isSpaces(closed, at) ? flaw : Flaw.TEXT_AFTER_QUOTE;
            }
            bounds[count++] = at;
            if (!ended && limit - at < LOOKAHEAD) {
                return null;
            }
            if (at == limit || bytes[at] == '\n' || bytes[at] == '\r') {
                return finish(count, flaw);
            }
            at += delimiter.length;
        }
    }

    private Row finish(int count, Flaw flaw) {
        int end = bounds[count - 1];
        position = end == limit ? end : end + (isCrLf(end) ? 2 : 1);
        // The line ends of the file's last row are no part of it, even where it leaves a quote open.
        while (flaw == Flaw.OPEN_QUOTE
                && end > bounds[count - 2]
                && (bytes[end - 1] == '\n' || bytes[end - 1] == '\r')) {
            breaks -= isCrLf(--end) ? 0 : 1;
            bounds[count - 1] = end;
        }
        Row row = new Row(bytes, Arrays.copyOf(bounds, count), quoting, line, breaks, flaw, allBits >= 0);
        line += breaks + 1;
        inQuotes = false;
        return row;
    }

    /** Negative if the field that starts here has no quotes. */
    private int afterOpeningQuote(int start) {
        int at = start < limit && bytes[start] == ' ' && !isDelimiter(start) ? start + 1 : start;
        return at < limit && bytes[at] == quoting.quote() ? at + 1 : -1;
    }

    /** Negative if no quote closes. */
    private int afterClosingQuote(int content) {
        byte[] text = bytes;
        int quote = quoting.quote();
        int escape = quoting.escape();
        for (int at = content; at < limit; at++) {
            byte letter = text[at];
            allBits |= letter;
            if (letter == escape && quoting.escapes(text, at, limit)) {
                at++;
            } else if (letter == quote) {
                return at + 1;
            } else if (letter == '\n' || (letter == '\r' && !isCrLf(at))) {
                breaks++;
            }
        }
        return -1;
    }

    private int fieldEnd(int from) {
        byte[] text = bytes;
        int first = firstOfDelimiter;
        int end = limit;
        int at = from;
        for (; at < end; at++) {
            byte letter = text[at];
            // One comparison finds both the line ends and the bytes beyond ASCII, which are negative.
            if (letter == first || letter <= '\r') {
                allBits |= letter;
                if (letter == first ? delimiter.length == 1 || isDelimiter(at) : endsLine(at)) {
                    break;
                }
            }
        }
        return at;
    }

    private boolean endsLine(int at) {
        return bytes[at] == '\n' || (bytes[at] == '\r' && (delimiter.length > 0 || isCrLf(at)));
    }

    private boolean isCrLf(int at) {
        return bytes[at] == '\r' && at + 1 < limit && bytes[at + 1] == '\n';
    }

    private boolean isDelimiter(int at) {
        return delimiter.length > 0 && holds(at, delimiter);
    }

    private boolean holds(int at, byte[] wanted) {
        return Arrays.equals(bytes, at, Math.min(limit, at + wanted.length), wanted, 0, wanted.length);
    }

    private boolean isSpaces(int from, int to) {
        int at = from;
        while (at < to && bytes[at] == ' ') {
            at++;
        }
        return at == to;
    }

    private void fill() throws IOException {
        boolean startsFile = offsetOfBytes == 0 && bytes.length == 0;
        int kept = limit - position;
        int usual = Math.max(FIRST_BYTES, Math.min(4 * bytes.length, BLOCK_BYTES));
        int size = Math.min(Math.max(usual, 4 * kept), Blocks.MAX_LINE_BYTES + 2 * LOOKAHEAD);
        bytes = Arrays.copyOfRange(bytes, position, position + size);
        offsetOfBytes += position;
        limit = kept + stream.readNBytes(bytes, kept, size - kept);
        ended = limit < size;
        position = startsFile && holds(0, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
