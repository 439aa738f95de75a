package dev.dataflow.runner.source.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * A set of files in a fixed size: an invertible Bloom lookup table. Toggling the files of a second set leaves those that
 * only one of the two has, and up to about 500 of these can be listed, however large the sets are.
 */
final class Sketch {
    private static final int TABLES = 4;
    private static final int TABLE_CELLS = 192;
    private static final int CELLS = TABLES * TABLE_CELLS;
    private static final int CELL_BYTES = 2 * Long.BYTES + Integer.BYTES;

    /** Each cell is the XOR of its prints' names, contents and checksums. */
    private final ByteBuffer cells;

    /** Hashes of a file's name, and of what stays the same when it is renamed. They are stored, so they never change. */
    record Print(long name, long contents) {
        static Print of(String name, Stamp stamp) {
            return new Print(
                    MurmurHash3.hash128x64(name.getBytes(UTF_8))[0],
                    hash(stamp.inode(), stamp.size(), stamp.modified()));
        }

        long digest() {
            return hash(name, contents, TABLES);
        }

        private int offset(int table) {
            return CELL_BYTES * (table * TABLE_CELLS + Math.floorMod(hash(name, contents, table), TABLE_CELLS));
        }

        private static long hash(long first, long second, long third) {
            return MurmurHash3.hash128x64(ByteBuffer.allocate(3 * Long.BYTES)
                    .putLong(first)
                    .putLong(second)
                    .putLong(third)
                    .array())[0];
        }
    }

    Sketch() {
        this.cells = ByteBuffer.allocate(CELLS * CELL_BYTES);
    }

    Sketch(String encoded) {
        this.cells = ByteBuffer.wrap(Base64.getDecoder().decode(encoded));
    }

    String encoded() {
        return Base64.getEncoder().encodeToString(cells.array());
    }

    /** Adds a print, or removes it if it is there. */
    void toggle(Print print) {
        int checksum = (int) print.digest();
        for (int table = 0; table < TABLES; table++) {
            int at = print.offset(table);
            cells.putLong(at, cells.getLong(at) ^ print.name());
            cells.putLong(at + Long.BYTES, cells.getLong(at + Long.BYTES) ^ print.contents());
            cells.putInt(at + 2 * Long.BYTES, cells.getInt(at + 2 * Long.BYTES) ^ checksum);
        }
    }

    /** Takes all prints out, unless there are too many to tell apart. */
    Optional<Set<Print>> drain() {
        Set<Print> found = new HashSet<>();
        for (int before = -1; before < found.size(); ) {
            before = found.size();
            for (int at = 0; at < cells.capacity(); at += CELL_BYTES) {
                Print print = new Print(cells.getLong(at), cells.getLong(at + Long.BYTES));
                if (cells.getInt(at + 2 * Long.BYTES) == (int) print.digest() && found.add(print)) {
                    toggle(print);
                }
            }
        }
        return Optional.of(found).filter(all -> cells.equals(ByteBuffer.allocate(cells.capacity())));
    }
}
