package dev.dataflow.runner.source.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;

/** A row as it is written; an empty line is one too. */
public final class Row {
    private static final HexFormat ESCAPE = HexFormat.of().withPrefix("\\x").withUpperCase();

    private final byte[] bytes;
    private final int[] bounds;
    private final Quoting quoting;
    private final long line;
    private final int breaks;
    private final Flaw flaw;
    private final boolean ascii;

    /** What breaks the rules of quoting, or the limit of length. */
    public enum Flaw {
        NONE,
        TEXT_AFTER_QUOTE,
        OPEN_QUOTE,
        TOO_LONG
    }

    /** Takes the start and the end of each field in turn. */
    Row(byte[] bytes, int[] bounds, Quoting quoting, long line, int breaks, Flaw flaw, boolean ascii) {
        this.ascii = ascii;
        this.bytes = bytes;
        this.bounds = bounds;
        this.quoting = quoting;
        this.line = line;
        this.breaks = breaks;
        this.flaw = flaw;
    }

    /** Counted from 1 at the place where reading began. */
    public long line() {
        return line;
    }

    public long lastLine() {
        return line + breaks;
    }

    public Flaw flaw() {
        return flaw;
    }

    public int width() {
        return bounds.length / 2;
    }

    /** In bytes, without the line end. */
    public int length() {
        return end() - bounds[0];
    }

    int start() {
        return bounds[0];
    }

    private int end() {
        return bounds[bounds.length - 1];
    }

    /** The width without the blank fields at the end. */
    public int filled() {
        int filled = width();
        while (filled > 0 && cell(filled - 1).isBlank()) {
            filled--;
        }
        return filled;
    }

    /** Whether it is one field of nothing but spaces and tabs. */
    public boolean isBlank() {
        int at = bounds[0];
        while (at < end() && (bytes[at] == ' ' || bytes[at] == '\t')) {
            at++;
        }
        return at == end() && width() == 1;
    }

    public boolean startsWithSpace(int field) {
        return bounds[2 * field] < bounds[2 * field + 1] && bytes[bounds[2 * field]] == ' ';
    }

    public boolean isQuoted(int field) {
        int first = bounds[2 * field] + (startsWithSpace(field) ? 1 : 0);
        return first < bounds[2 * field + 1] && bytes[first] == quoting.quote();
    }

    /** A field's value: what stands between its quotes, or all of it but perhaps a first space. */
    public byte[] value(int field, boolean withoutSpace) {
        int from = bounds[2 * field];
        int to = bounds[2 * field + 1];
        if (from < to && bytes[from] == ' ' && (withoutSpace || isQuoted(field))) {
            from++;
        }
        int quote = quoting.quote();
        int escape = quoting.escape();
        byte[] value = new byte[to - from];
        if (from == to || bytes[from] != quote) {
            System.arraycopy(bytes, from, value, 0, to - from);
            return value;
        }
        int length = 0;
        for (int at = from + 1; at < to; at++) {
            if (bytes[at] == escape && quoting.escapes(bytes, at, to)) {
                at++;
            } else if (bytes[at] == quote) {
                break;
            }
            value[length++] = bytes[at];
        }
        return Arrays.copyOf(value, length);
    }

    public String cell(int field) {
        return new String(value(field, false), UTF_8);
    }

    /**
     * Whether the row ends here however its quotes were meant. A flawed one must keep to one line, on which its quotes
     * pair up or the last ends a field, or after which the file ends.
     */
    public boolean hasCertainEnd() {
        return switch (flaw) {
            case NONE -> true;
            case TOO_LONG -> false;
            case OPEN_QUOTE -> breaks == 0;
            case TEXT_AFTER_QUOTE -> breaks == 0 && quotesCanClose();
        };
    }

    private boolean quotesCanClose() {
        int count = 0;
        int last = 0;
        for (int at = bounds[0]; at < end(); at++) {
            if (bytes[at] == quoting.quote()) {
                count++;
                last = at;
            } else if (bytes[at] == quoting.escape()) {
                // Whether it escapes depends on the quotes that are in doubt.
                return false;
            }
        }
        int after = last + 1;
        return count % 2 == 0 || IntStream.range(0, width()).anyMatch(field -> bounds[2 * field + 1] == after);
    }

    public boolean isUtf8() {
        // The constructor is much faster than a decoder, and leaves this mark wherever a decoder would fail.
        return ascii
                || new String(bytes, bounds[0], length(), UTF_8).indexOf('\uFFFD') < 0
                || !UTF_8.newDecoder()
                        .decode(buffer(), CharBuffer.allocate(length()), true)
                        .isError();
    }

    /** Without the line end, and with each byte that is no UTF-8 as {@code \xE9}. */
    public String text() {
        ByteBuffer from = buffer();
        CharBuffer to = CharBuffer.allocate(length());
        StringBuilder text = new StringBuilder();
        CharsetDecoder decoder = UTF_8.newDecoder();
        while (decoder.decode(from, to, true).isError()) {
            text.append(to.flip()).append(ESCAPE.formatHex(new byte[] {from.get()}));
            to.clear();
        }
        return text.append(to.flip()).toString();
    }

    /** Without the line end. */
    public byte[] written() {
        return Arrays.copyOfRange(bytes, bounds[0], end());
    }

    private ByteBuffer buffer() {
        return ByteBuffer.wrap(bytes, bounds[0], length());
    }
}
