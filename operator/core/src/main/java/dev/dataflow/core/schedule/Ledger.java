package dev.dataflow.core.schedule;

import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.report.Result;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the operator remembers of a job's current run. Nothing in it grows with the tasks but a bit for each.
 *
 * @param outline the plan task's, once it has reported
 * @param stages by id; the run's own tasks are here too, under the ids of {@link TaskId}
 * @param unsettled whether a cleanup task must run first: for an earlier run that was cut off while it might have been publishing or, once there is an ending, for this one
 */
public record Ledger(
        int version,
        Run run,
        @Nullable Outline outline,
        Map<Integer, StageLedger> stages,
        boolean unsettled,
        @Nullable Ending ending) {

    public static final int VERSION = 1;

    /**
     * What is fixed when a run starts.
     *
     * @param number only grows
     * @param fingerprint of all that can change the result
     * @param image with the claim, fixed so that an upgrade of the chart does not change a run midway
     * @param startTime in epoch milliseconds, as are the ledger's other times
     */
    public record Run(int number, String fingerprint, String claim, String image, long startTime) {}

    /**
     * How a run ended.
     *
     * @param failure unless it succeeded
     */
    public record Ending(long time, @Nullable Failure failure, List<Result> results) {}

    public static Ledger start(Run run, boolean unsettled) {
        return new Ledger(VERSION, run, null, Map.of(), unsettled, null);
    }

    /** Whether the run has ended, and has nothing left to start. */
    public boolean atRest() {
        return ending != null && !unsettled;
    }
}
