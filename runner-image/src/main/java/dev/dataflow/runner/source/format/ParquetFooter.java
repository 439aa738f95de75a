package dev.dataflow.runner.source.format;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What planning needs of each Parquet file. DuckDB takes ten times as long to tell, as it decodes the whole footer. This
 * only steps over the values of its Thrift structure, up to the list of row groups.
 *
 * @param schema the encoded schema; files in which it is equal have the same columns
 */
record ParquetFooter(ByteBuffer schema, int rowGroups) {
    private static final int MAGIC = 0x31524150;
    private static final int TRAILER_BYTES = 8;
    private static final int SCHEMA_FIELD = 2;
    private static final int ROW_GROUPS_FIELD = 4;
    private static final int MAX_DEPTH = 32;

    /** Empty if so many bytes of the file end in no footer that has a schema and then row groups. */
    static Optional<ParquetFooter> of(Path file, long size) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            long end = size - TRAILER_BYTES;
            if (end < 0) {
                return Optional.empty();
            }
            ByteBuffer trailer = read(channel, end, TRAILER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
            int length = trailer.getInt();
            return trailer.getInt() == MAGIC && length > 0 && length <= end
                    ? parse(read(channel, end - length, length))
                    : Optional.empty();
        } catch (BufferUnderflowException | IllegalArgumentException damaged) {
            return Optional.empty();
        }
    }

    private static ByteBuffer read(FileChannel channel, long offset, int length) throws IOException {
        return ByteBuffer.wrap(Channels.newInputStream(channel.position(offset)).readNBytes(length));
    }

    private static Optional<ParquetFooter> parse(ByteBuffer bytes) {
        ByteBuffer schema = null;
        long field = 0;
        for (int header = bytes.get() & 0xff; header != 0; header = bytes.get() & 0xff) {
            field = header >> 4 == 0 ? number(bytes) >> 1 : field + (header >> 4);
            if (field == ROW_GROUPS_FIELD && schema != null) {
                return Optional.of(new ParquetFooter(schema, (int) size(bytes.get(), bytes)));
            }
            int start = bytes.position();
            skip(header & 0xf, bytes, 0);
            if (field == SCHEMA_FIELD) {
                byte[] encoded = new byte[bytes.position() - start];
                bytes.get(start, encoded);
                schema = ByteBuffer.wrap(encoded);
            }
        }
        return Optional.empty();
    }

    /** The types of the compact protocol that a schema has: booleans, a byte, integers, a text, a list and a struct. */
    private static void skip(int type, ByteBuffer bytes, int depth) {
        switch (depth > MAX_DEPTH ? 0 : type) {
            case 1, 2 -> {}
            case 3 -> bytes.get();
            case 4, 5, 6 -> number(bytes);
            case 8 -> {
                int length = (int) number(bytes);
                bytes.position(bytes.position() + Math.max(0, length));
            }
            case 9 -> {
                byte header = bytes.get();
                for (long left = Math.min(size(header, bytes), bytes.remaining()); left > 0; left--) {
                    skip(Math.max(3, header & 0xf), bytes, depth + 1);
                }
            }
            case 12 -> {
                for (int header = bytes.get() & 0xff; header != 0; header = bytes.get() & 0xff) {
                    if (header >> 4 == 0) {
                        number(bytes);
                    }
                    skip(header & 0xf, bytes, depth + 1);
                }
            }
            default -> throw new IllegalArgumentException("no type of a schema");
        }
    }

    private static long size(byte listHeader, ByteBuffer bytes) {
        int size = (listHeader >> 4) & 0xf;
        return size == 0xf ? number(bytes) : size;
    }

    private static long number(ByteBuffer bytes) {
        long number = 0;
        for (int shift = 0; ; shift += 7) {
            byte part = bytes.get();
            number |= (part & 0x7fL) << shift;
            if (part >= 0) {
                return number;
            }
        }
    }
}
