package dev.dataflow.runner.source;

/** The part of a source that one task reads: number {@code index} of {@code count}, from 0. */
public record Share(int index, int count) {
    /** Where this share starts among {@code total} evenly divided units. */
    public long start(long total) {
        return total / count * index + Math.min(index, total % count);
    }

    /** Where this share ends, exclusive. */
    public long end(long total) {
        return new Share(index + 1, count).start(total);
    }
}
