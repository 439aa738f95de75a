package dev.dataflow.runner.program;

/**
 * How an unbounded source gives watermarks.
 *
 * @param sql an expression over its columns, in microseconds since the epoch
 * @param maxDelay in microseconds
 * @param idleMillis the time without input after which it holds back no watermark
 */
public record EventTime(String sql, long maxDelay, long idleMillis) {
    /** Stands for the end of time, and negated for its start. A row beyond it is late, so no sum of times overflows. */
    public static final long END = 1L << 61;
}
