package dev.dataflow.runner.stream;

/**
 * How much input a round gets. Large rounds cost less for each row, but a checkpoint waits for all before it; so their
 * size follows how long the tasks take.
 */
final class BatchSize {
    private static final long LEAST = 64 << 10;
    private static final long FIRST = 16 << 20;
    private static final long MOST = 128 << 20;

    private final int tasks;
    private final long slowMillis;
    private long perTask = FIRST;

    BatchSize(int tasks, long checkpointMillis) {
        this.tasks = tasks;
        this.slowMillis = Math.max(1000, Math.min(5000, checkpointMillis));
    }

    long bytes() {
        return perTask * tasks;
    }

    /** Takes the input of a round, and how long after the one before it was done. */
    void adapt(long bytes, long millis) {
        if (bytes > bytes() / 2 && millis > slowMillis) {
            perTask = Math.max(LEAST, perTask / 2);
        } else if (bytes > bytes() / 2 && millis < slowMillis / 3) {
            perTask = Math.min(MOST, perTask * 2);
        }
    }
}
