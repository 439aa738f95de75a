package dev.dataflow.core.schedule;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.report.Report;
import org.jspecify.annotations.Nullable;

/** What is seen of one attempt. */
public record Observation(Execution execution, State state) {
    /** How far an attempt has come. */
    public sealed interface State {}

    /**
     * It has not started.
     *
     * @param obstacle what keeps it, if that is known
     */
    public record Waiting(@Nullable Obstacle obstacle) implements State {}

    /** It runs. */
    public record Running() implements State {}

    /** It has ended; a pod that was lost or crashed counts as a failed report. */
    public record Ended(Report report) implements State {}

    /** Something that a job waits for, in words that say what to do. */
    public record Obstacle(String reason, String message) {}

    public boolean isLive() {
        return !(state instanceof Ended);
    }
}
