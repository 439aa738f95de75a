package dev.dataflow.core.schedule;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.report.Report;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is seen of one attempt.
 *
 * @param since when it began to run, or else to wait as it does now, in epoch milliseconds
 */
public record Observation(
        Execution execution,
        State state,
        long since,
        @Nullable String node) {
    /** How far an attempt has come. */
    public sealed interface State {}

    /** Its pod could not be made, and so is asked for again. */
    public record Refused(Obstacle obstacle) implements State {}

    /**
     * It has not started.
     *
     * @param obstacle what keeps it, if that is known
     * @param outdated whether it would be made differently now, since the job has been edited
     */
    public record Waiting(@Nullable Obstacle obstacle, boolean outdated) implements State {}

    /** It runs. */
    public record Running() implements State {}

    /**
     * It has ended; a pod that was lost or crashed counts as a failed report.
     *
     * @param idle whether nothing else runs in its pod, so that keeping it costs nothing
     */
    public record Ended(Report report, boolean idle) implements State {}

    /**
     * Something that a job waits for, in words that say what to do.
     *
     * @param queue whether this is only waiting for its turn, which no time limit applies to
     */
    public record Obstacle(String reason, String message, boolean queue) {}

    public boolean isLive() {
        return state instanceof Waiting || state instanceof Running;
    }

    public boolean hasFailed() {
        return state instanceof Ended ended && ended.report() instanceof Report.Failed;
    }

    /** Whether it has failed only in that it was stopped or its pod was lost. */
    boolean wasLost() {
        return state instanceof Ended ended
                && ended.report() instanceof Report.Failed failed
                && failed.failure() != null
                && failed.failure().code() == FailureCode.POD_LOST;
    }

    boolean isIdle() {
        return state instanceof Ended ended && ended.idle();
    }

    public boolean hasStarted() {
        return state instanceof Running || state instanceof Ended;
    }

    public Optional<Obstacle> obstacle() {
        if (state instanceof Refused refused) {
            return Optional.of(refused.obstacle());
        }
        return Optional.ofNullable(state instanceof Waiting waiting ? waiting.obstacle() : null);
    }
}
