package dev.dataflow.bench;

import java.util.List;
import java.util.OptionalLong;

/**
 * What one run cost.
 *
 * @param peakMib the resident memory of its largest process or runner
 * @param firstQueryMillis for each runner that logged it, the time from its start to its first query
 */
record Measurement(double seconds, OptionalLong peakMib, List<Long> firstQueryMillis) {
    static double secondsSince(long startNanos) {
        return seconds(System.nanoTime() - startNanos);
    }

    static double seconds(long nanos) {
        return nanos / 1e9;
    }
}
