package dev.dataflow.core.schedule;

import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.report.Result;
import dev.dataflow.model.spec.JobSpec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the operator remembers of a job's current run. Nothing in it grows with the tasks but a bit for each.
 *
 * @param outline the plan task's, once it has reported
 * @param stages by id; the run's own tasks are here too, under the ids of {@link TaskId}
 * @param unsettled whether the run may have been publishing when it ended, so that a cleanup task has the last word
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
     * @param image with the claim, fixed so that an upgrade of the chart does not change a run midway
     * @param startTime in epoch milliseconds, as are the ledger's other times
     */
    public record Run(int number, Request request, String claim, String image, long startTime) {}

    /**
     * What a run is of.
     *
     * @param fingerprint a digest of all that can change the result. Any other edit takes effect within the run.
     * @param rerun a digest of the annotation that asks for a new run
     * @param appends whether running it twice would publish its rows twice
     */
    public record Request(String fingerprint, String rerun, boolean appends) {}

    /**
     * How a run ended.
     *
     * @param failure unless it succeeded
     */
    public record Ending(long time, @Nullable Failure failure, List<Result> results) {}

    public static Ledger start(Run run) {
        return new Ledger(VERSION, run, null, Map.of(), false, null);
    }

    /** The ledger of a run that has no later one, no claim and no image. */
    public static Ledger startAlone(JobSpec spec, Instant now) {
        return start(new Run(1, Runs.request(spec, null), "", "", now.toEpochMilli()));
    }

    Ledger aborted(String why, Instant now) {
        return new Ledger(
                VERSION,
                run,
                outline,
                stages,
                true,
                new Ending(now.toEpochMilli(), Failure.of(FailureCode.RUN_ABORTED, why), List.of()));
    }

    /** Whether the run has ended, and has nothing left to start. */
    public boolean atRest() {
        return ending != null && !unsettled;
    }
}
