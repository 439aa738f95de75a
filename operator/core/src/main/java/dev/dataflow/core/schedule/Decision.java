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
 * @param wakeAt when to decide again even if nothing is seen to change
 */
public record Decision(
        Ledger ledger,
        List<Launch> launches,
        List<Execution> removals,
        List<Transition> transitions,
        @Nullable Instant wakeAt) {

    /**
     * An attempt to start.
     *
     * @param resources its steps' own, if they set any
     */
    public record Launch(
            Execution execution,
            Assignment.Work work,
            @Nullable Resources resources) {}

    /** Something that happened to the run, for Events and for progress. */
    public record Transition(boolean warning, String reason, String message) {}
}
