package dev.dataflow.runner.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.duckdb.DuckDBTableFunctionState;
import org.jspecify.annotations.Nullable;

/** Reads slices from first to last in blocks of whole lines. A line belongs to the slice that holds its first byte. */
public final class Blocks implements DuckDBTableFunctionState {
    /** The longest line, CSV row or JSON object. A reader reserves a multiple of it for each thread. */
    public static final int MAX_LINE_BYTES = 16 << 20;

    private static final int BLOCK_BYTES = 256 << 10;
    private static final int STEP_BYTES = 4 << 10;

    private final Input input;
    private final List<Slice> slices;
    private int index = -1;
    private @Nullable InputStream stream;

    /** The offset of the stream's next byte, which starts a line. */
    private long position;

    private volatile boolean skippedReturn;

    /** Whole lines with their line ends. They are decoded outside the lock, on the thread that asked for them. */
    record Block(int slice, boolean startsFile, ByteBuffer bytes) {
        /** The lines with a line feed between them, and none after the last. */
        String text() throws CharacterCodingException {
            String text = new String(bytes.array(), bytes.arrayOffset(), bytes.limit(), UTF_8);
            // The constructor is much faster than a decoder, and leaves this mark wherever a decoder would fail.
            if (text.indexOf('\uFFFD') >= 0) {
                text = UTF_8.newDecoder().decode(bytes).toString();
            }
            if (text.indexOf('\r') >= 0) {
                text = text.replace("\r\n", "\n");
            }
            int start = startsFile && text.startsWith("\uFEFF") ? 1 : 0;
            return text.substring(start, text.length() - (text.endsWith("\n") ? 1 : 0));
        }

        boolean isEmpty() {
            return !bytes.hasRemaining() || (startsFile && bytes.equals(UTF_8.encode("\uFEFF")));
        }
    }

    Blocks(Input input, List<Slice> slices) {
        this.input = input;
        this.slices = slices;
    }

    /**
     * Whether all blocks pass a test, of which each core gets its own. Not if they cannot be read, or if a reader that
     * also ends lines at a lone carriage return would give the slices more.
     */
    public static boolean allMatch(Input input, List<Slice> slices, Supplier<Predicate<ByteBuffer>> tests) {
        AtomicBoolean matches = new AtomicBoolean(true);
        try (Blocks blocks = new Blocks(input, slices)) {
            IntStream.range(0, Runtime.getRuntime().availableProcessors())
                    .parallel()
                    .forEach(core -> {
                        Predicate<ByteBuffer> test = tests.get();
                        try {
                            for (Block block = blocks.next(); block != null && matches.get(); block = blocks.next()) {
                                matches.compareAndSet(true, test.test(block.bytes()));
                            }
                        } catch (IOException e) {
                            matches.set(false);
                        }
                    });
            return matches.get() && !blocks.skippedReturn;
        } catch (IOException e) {
            return false;
        }
    }

    synchronized @Nullable Block next() throws IOException {
        while (stream != null || index + 1 < slices.size()) {
            InputStream current = stream == null ? open(slices.get(++index)) : stream;
            long left = slices.get(index).endByte() - position;
            if (left > 0) {
                Block block = new Block(index, position == 0, read(current, (int) Math.min(left, blockBytes())));
                if (!block.isEmpty()) {
                    return block;
                }
            }
            close();
        }
        return null;
    }

    private long blockBytes() {
        return Math.min(BLOCK_BYTES, slices.get(index).file().bytes() + 1);
    }

    private InputStream open(Slice slice) throws IOException {
        InputStream opened = new BufferedInputStream(input.openUtf8(slice.file()), STEP_BYTES);
        stream = opened;
        position = 0;
        if (slice.startByte() > 0) {
            position = slice.startByte() - 1;
            opened.skipNBytes(position);
            ByteBuffer skipped = read(opened, 1);
            skippedReturn |= IntStream.range(0, skipped.limit() - 2).anyMatch(at -> skipped.get(at) == '\r');
        }
        return opened;
    }

    /** Reads so many bytes, and on to the end of the line that the last of them is in. */
    private ByteBuffer read(InputStream from, int count) throws IOException {
        byte[] bytes = new byte[count + STEP_BYTES];
        int length = from.readNBytes(bytes, 0, count);
        int next;
        while (length > 0 && bytes[length - 1] != '\n' && (next = from.read()) >= 0) {
            if (length == bytes.length) {
                bytes = grow(bytes);
            }
            bytes[length++] = (byte) next;
        }
        position += length;
        return ByteBuffer.wrap(bytes, 0, length);
    }

    private byte[] grow(byte[] bytes) throws IOException {
        if (bytes.length > BLOCK_BYTES + MAX_LINE_BYTES) {
            throw new IOException("a line is longer than " + (MAX_LINE_BYTES >> 20) + " MiB");
        }
        return Arrays.copyOf(bytes, Math.min(bytes.length * 2, BLOCK_BYTES + MAX_LINE_BYTES + 1));
    }

    @Override
    public synchronized void close() throws IOException {
        if (stream != null) {
            stream.close();
            stream = null;
        }
    }
}
