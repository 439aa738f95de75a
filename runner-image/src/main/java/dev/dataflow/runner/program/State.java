package dev.dataflow.runner.program;

import dev.dataflow.runner.duckdb.Sql;
import org.jspecify.annotations.Nullable;

/**
 * What an operator remembers of a stream, in one table. All of its time is closed up to some instant, which follows the
 * watermark: rows before that are late, and what it has remembered of them is put out or forgotten.
 *
 * @param key its name in a checkpoint
 * @param shape the types that it holds, without which a checkpoint's rows do not fit
 * @param empty a SELECT with the table's columns
 * @param add a SELECT over the operator's input, of what goes into the table
 * @param keep a SELECT over the table, of what stays when more time has closed
 * @param compact a SELECT that gives the table in fewer rows, if there is one
 * @param waits whether the operator's SQL reads only the table, and gives rows when time closes. Otherwise it compares
 *     its input with the table, before that is added.
 */
public record State(
        String key,
        String shape,
        Closing closing,
        String empty,
        String add,
        String keep,
        @Nullable String compact,
        boolean waits) {
    /** Time closes in steps, at instants that lie an offset after a multiple of the step, and a delay behind the watermark. */
    public record Closing(long step, long offset, long delay) {
        public long at(long watermark) {
            return Math.max(-EventTime.END, Math.floorDiv(watermark - delay - offset, step) * step + offset);
        }

        /** Where the offset is the size of a window, and the step its slide. */
        public long firstOpenStart(long closed) {
            return closed == -EventTime.END ? closed : closed + step - offset;
        }
    }

    public static String table(String key) {
        return Sql.name("#state " + key);
    }

    /** The variable for the instant up to which time was closed before the current segment. */
    public static String before(String key) {
        return "before " + key;
    }

    /** The variable for the instant up to which it is closed after that. */
    public static String after(String key) {
        return "after " + key;
    }
}
