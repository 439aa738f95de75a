package dev.dataflow.model.report;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stream as of its last published checkpoint. The counts are from the stream's start, through all runs and jobs.
 *
 * @param checkpoint its id, from 1
 * @param time when it was completed, in epoch milliseconds
 * @param millis how long it took, from its barrier on
 * @param watermark the least of those of its steps, in epoch microseconds
 * @param stages by id, what each has written since its tasks last started
 */
public record StreamProgress(
        long checkpoint,
        long time,
        long millis,
        @Nullable Long watermark,
        Counts counts,
        Map<Integer, Report.Committed> stages) {
    /** Rows that the unbounded sources gave, that the write steps published, and that were set aside. */
    public record Counts(long rowsIn, long rowsOut, long lateRows, long badRows) {
        public static final Counts NONE = new Counts(0, 0, 0, 0);

        public Counts plus(Counts more) {
            return new Counts(
                    rowsIn + more.rowsIn, rowsOut + more.rowsOut, lateRows + more.lateRows, badRows + more.badRows);
        }
    }
}
