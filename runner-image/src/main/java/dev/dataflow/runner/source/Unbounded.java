package dev.dataflow.runner.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Limits;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A source whose rows come over time. A stream's coordinator cuts it into batches, each an ordinary pinned source with
 * the same columns, of which every task reads its share. By itself it has no rows.
 */
public interface Unbounded extends Source {
    /**
     * Starts to look for input.
     *
     * @param position what an earlier enumerator of the same input gave, perhaps in another job; null at the start
     */
    Enumerator open(Database database, @Nullable JsonNode position);

    /** What tells its input from any other, and stays the same when an edit leaves its position valid. */
    String identity();

    /** Two sources may have rows in common only if the place of one starts with that of the other. */
    default String place() {
        return identity();
    }

    /** What a checkpoint keeps so that a later run has the same columns, whatever input is there then. */
    default JsonNode schema() {
        return NullNode.getInstance();
    }

    @Override
    default long bytes() {
        return 0;
    }

    @Override
    default int maxTasks() {
        return Limits.PARALLELISM;
    }

    @Override
    default Scan scan(Database database, List<Column> wanted, Share share) {
        return () -> Sql.empty(wanted);
    }

    /** The failure for a position that another kind of source, or another version, has written. */
    static DataflowException unknownPosition() {
        return new DataflowException(
                FailureCode.CHECKPOINT_UNUSABLE,
                "the checkpoint's record of what was read is from another kind of source, or another version of Dataflow; go back to that, or start afresh with another checkpoint.path");
    }

    /** Hands out each row once. */
    interface Enumerator {
        /**
         * The oldest input that has not been handed out, if there is any. It is asked every few milliseconds, and never waits.
         *
         * @param now in epoch milliseconds
         * @param maxBytes about how much one batch should hold
         */
        Optional<Source> next(long now, long maxBytes);

        /** The time of the call since which some rows are there but cannot be handed out yet. Those after them must not make them late. */
        default long stalledSince() {
            return Long.MAX_VALUE;
        }

        /** Whether all input has been handed out, and no more will come. */
        default boolean hasEnded() {
            return false;
        }

        /** Where to go on after the batches so far. It is stored in every checkpoint, so its size must not grow. */
        JsonNode position();
    }
}
