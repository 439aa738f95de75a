package dev.dataflow.runner.source.file;

import dev.dataflow.runner.source.Share;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The pieces of a file from number {@code from} up to, and without, number {@code to}. */
public record Slice(InputFile file, int from, int to) {
    /** Opening a file takes about as long as reading this much of it. */
    private static final long OPENING_BYTES = 16 << 10;

    public static Slice whole(InputFile file) {
        return new Slice(file, 0, file.pieces());
    }

    /** Lays all pieces end to end, and gives a share those whose middle lies in its part of the bytes. */
    public static List<Slice> of(List<InputFile> files, Share share) {
        long total = files.stream()
                .mapToLong(file -> pieceWeight(file) * file.pieces())
                .sum();
        List<Slice> slices = new ArrayList<>();
        long offset = 0;
        for (InputFile file : files) {
            int from = piecesBefore(file, share.start(total) - offset);
            int to = piecesBefore(file, share.end(total) - offset);
            if (from < to) {
                slices.add(new Slice(file, from, to));
            }
            offset += pieceWeight(file) * file.pieces();
        }
        return slices;
    }

    private static long pieceWeight(InputFile file) {
        return (file.bytes() + OPENING_BYTES) / file.pieces() + 1;
    }

    private static int piecesBefore(InputFile file, long position) {
        long weight = pieceWeight(file);
        return (int) Math.max(0, Math.min(file.pieces(), (position - weight / 2 + weight - 1) / weight));
    }

    /** This slice in even parts, each of some least number of pieces unless it is the only one. */
    public List<Slice> divided(int mostParts, int leastPieces) {
        int pieces = to - from;
        int count = Math.max(1, Math.min(mostParts, pieces / leastPieces));
        return IntStream.range(0, count)
                .mapToObj(index -> new Share(index, count))
                .map(part -> new Slice(file, from + (int) part.start(pieces), from + (int) part.end(pieces)))
                .toList();
    }

    public boolean isWhole() {
        return from == 0 && to == file.pieces();
    }

    /** About how many bytes reading it handles. */
    public long bytes() {
        return file.bytes() / file.pieces() * (to - from);
    }

    public long startByte() {
        return byteOf(from);
    }

    public long endByte() {
        return to == file.pieces() ? Long.MAX_VALUE : byteOf(to);
    }

    private long byteOf(int piece) {
        return file.start() + (file.size() - file.start()) / file.pieces() * piece;
    }
}
