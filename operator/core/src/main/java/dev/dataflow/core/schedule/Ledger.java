package dev.dataflow.core.schedule;

import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.report.Result;
import dev.dataflow.model.spec.JobSpec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that the operator remembers of a job's current run. Nothing in it grows with the tasks but a bit for each.
 *
 * @param outline the plan task's, once it has reported
 * @param stages by id; the run's own tasks are here too, under the ids of {@link TaskId}
 * @param inherited until the run is planned, the finished stages of earlier runs that did not succeed
 * @param setback the last failure of an attempt, while its task has yet to succeed
 * @param unsettled whether the run may have been publishing when it ended, so that a cleanup task has the last word
 */
public record Ledger(
        int version,
        Run run,
        Activity activity,
        @Nullable Outline outline,
        Map<Integer, StageLedger> stages,
        List<StageLedger> inherited,
        @Nullable Failure setback,
        boolean unsettled,
        @Nullable Ending ending,
        StreamLedger stream) {
    public static final int VERSION = 1;

    /**
     * What is fixed when a run starts.
     *
     * @param number only grows
     * @param startTime in epoch milliseconds, as are the ledger's other times
     */
    public record Run(int number, Request request, Site site, long startTime) {}

    /** Whether the run is suspended, and since when that has been so. */
    public record Activity(boolean suspended, long since) {}

    /**
     * How a run ended.
     *
     * @param failure unless it succeeded
     * @param doubt if nobody has made sure that a failed run has not published: what the job asked for when that was last tried
     */
    public record Ending(
            long time, @Nullable Failure failure, @Nullable Request doubt, long badRows, List<Result> results) {}

    static Ledger start(Run run) {
        return start(run, List.of(), StreamLedger.NONE);
    }

    static Ledger start(Run run, List<StageLedger> inherited, StreamLedger stream) {
        return new Ledger(
                VERSION,
                run,
                new Activity(false, run.startTime()),
                null,
                Map.of(),
                inherited,
                null,
                false,
                null,
                stream);
    }

    /** The ledger of a run that has no later one, no claim and no image. */
    public static Ledger startAlone(JobSpec spec, Instant now) {
        return startAlone(Request.of(spec, null), now);
    }

    public static Ledger startAlone(Request request, Instant now) {
        return start(new Run(1, request, Site.LOCAL, now.toEpochMilli()));
    }

    /** Whether the run has ended, and has nothing left to start. */
    public boolean atRest() {
        return ending != null && !unsettled;
    }

    public boolean hasSucceeded() {
        return ending != null && ending.failure() == null;
    }

    /** Whether the run was cut off to make way for the next. */
    boolean isAborted() {
        return ending != null && ending.failure() != null && ending.failure().code() == FailureCode.RUN_ABORTED;
    }

    /** The stages that a later run may reuse. */
    List<StageLedger> finishedStages() {
        // A run that has filled its volume gives the room back, since other jobs need it too.
        boolean filledVolume =
                ending != null && ending.failure() != null && ending.failure().code() == FailureCode.VOLUME_UNUSABLE;
        if (hasSucceeded() || filledVolume) {
            return List.of();
        }
        return outline == null
                ? inherited
                : new TreeMap<>(stages)
                        .tailMap(1).values().stream()
                                .filter(StageLedger::complete)
                                .toList();
    }

    /** The runs whose folders hold {@link #finishedStages}. */
    List<Integer> runsToKeep() {
        return finishedStages().stream()
                .map(stage -> stage.output().run())
                .distinct()
                .sorted()
                .toList();
    }
}
