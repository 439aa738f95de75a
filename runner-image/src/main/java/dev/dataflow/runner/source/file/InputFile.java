package dev.dataflow.runner.source.file;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A pinned file. It is stored as an array, since a source may hold very many.
 *
 * @param name its path under the source's folder
 * @param modified in microseconds since the epoch; or a checksum, where each pod has a copy of its own
 * @param layout the index of the layout that reads it
 * @param pieces the number of parts that can be read on their own
 * @param span the part to read, if the file is watched; only its first {@code size} bytes are then pinned
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"name", "size", "modified", "layout", "pieces", "span"})
public record InputFile(
        String name,
        long size,
        long modified,
        int layout,
        int pieces,
        @Nullable Span span) {
    private static final long PIECE_BYTES = 1 << 20;
    private static final int USUAL_COMPRESSION_RATIO = 4;

    public InputFile(String name, long size, long modified) {
        this(name, size, modified, 0, 1, null);
    }

    static InputFile of(String name, Path path, BasicFileAttributes attributes) throws IOException {
        long modified = attributes.lastModifiedTime().to(TimeUnit.MICROSECONDS);
        // The kubelet writes a ConfigMap's or a Secret's files anew for each pod, beside this link.
        if (attributes.size() <= PIECE_BYTES && Files.isSymbolicLink(path.resolveSibling("..data"))) {
            CRC32 checksum = new CRC32();
            checksum.update(Files.readAllBytes(path));
            modified = checksum.getValue();
        }
        return new InputFile(name, attributes.size(), modified);
    }

    public InputFile withLayout(int index) {
        return new InputFile(name, size, modified, index, pieces, span);
    }

    public InputFile inPieces(int count) {
        return new InputFile(name, size, modified, layout, Math.max(1, count), span);
    }

    public InputFile within(long stored, Span part) {
        return new InputFile(name, stored, modified, layout, pieces, part);
    }

    /** This file with all that comes before its span too, so that its rows can be counted. */
    public InputFile fromStart() {
        return span == null
                ? this
                : within(size, Span.upTo(span.end(), span.check())).inPieces(1);
    }

    /** Where its span starts. */
    public long start() {
        return span == null ? 0 : span.start();
    }

    /** Whether all of it is read, so that DuckDB can be given its path. */
    public boolean isEntire() {
        return span == null || span.end() == Span.ALL;
    }

    /** This file, to be divided between any two rows. */
    public InputFile inByteRanges() {
        return inPieces((int) ((size - start()) / PIECE_BYTES));
    }

    public Compression compression() {
        return Compression.of(name);
    }

    /** About how many bytes reading it handles. */
    public long bytes() {
        if (span != null && !isEntire()) {
            return span.bytes();
        }
        return compression() == Compression.NONE ? size : size * USUAL_COMPRESSION_RATIO;
    }

    /** What follows the last dot, in lower case, once a compression's ending is removed. */
    public String extension() {
        String bare = compression().strip(name.substring(name.lastIndexOf('/') + 1));
        return bare.contains(".") ? bare.substring(bare.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT) : "";
    }

    /** Whether it is named as {@code write} and Spark name their files, which hold nothing but a table. */
    public boolean isPart() {
        return name.startsWith("part-", name.lastIndexOf('/') + 1);
    }
}
