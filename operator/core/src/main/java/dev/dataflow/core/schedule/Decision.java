package dev.dataflow.core.schedule;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.spec.Resources;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to do next. The ledger is stored first: a removed pod's result must already be in it.
 *
 * @param drained a stream's coordinator to tell to end, which gets {@link Drain#LIMIT} for its last checkpoint
 * @param wakeAt when to decide again even if nothing is seen to change
 */
public record Decision(
        Ledger ledger,
        List<Launch> launches,
        List<Execution> removals,
        @Nullable Execution drained,
        List<Transition> transitions,
        @Nullable Instant wakeAt) {
    /** The reason of the transition that says that a cleanup task was given up. */
    public static final String CLEANUP_FAILED = "CleanupFailed";

    /**
     * An attempt to start.
     *
     * @param resources its steps' own, if they set any
     * @param doublings how often its memory is doubled, since earlier attempts ran out of it
     */
    public record Launch(
            Execution execution,
            Assignment.Work work,
            @Nullable Resources resources,
            int doublings,
            @Nullable NodeHint node) {
        public boolean isInRegion() {
            return work instanceof Assignment.Coordinate
                    || (work instanceof Assignment.Compute compute && compute.region() != null);
        }
    }

    /** A node that an attempt should run on if it can, or else should stay away from. */
    public record NodeHint(String name, boolean wanted) {}

    /** Something that happened to the run, for Events and for progress. */
    public record Transition(boolean warning, String reason, String message) {}
}
