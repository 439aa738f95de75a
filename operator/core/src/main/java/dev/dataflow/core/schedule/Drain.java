package dev.dataflow.core.schedule;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Report;
import java.time.Duration;
import java.util.List;

/**
 * Stops a stream with a last checkpoint. Its coordinator alone is told to end, and its tasks are kept until it has, since
 * the barrier must pass through them.
 */
public final class Drain {
    /** How long the coordinator gets. */
    public static final Duration LIMIT = Duration.ofSeconds(30);

    private final RunState state;
    private final Execution coordinator;
    private final List<Observation> pods;

    Drain(RunState state, List<Observation> observations) {
        this.state = state;
        this.coordinator = state.stage(TaskId.FINISH.stage()).current(0);
        this.pods = observations.stream()
                .filter(pod -> state.isCurrent(pod.execution()))
                .toList();
    }

    Execution coordinator() {
        return coordinator;
    }

    /** Begins, if the stream runs whole. Otherwise no checkpoint could be completed. */
    void begin() {
        if (state.request().streams()
                && !hasBegun()
                && pods.stream().anyMatch(pod -> pod.execution().equals(coordinator))
                && pods.stream().allMatch(pod -> pod.state() instanceof Observation.Running)) {
            state.setStream(state.stream().draining(state.now()));
            state.note(false, "Draining", "the stream takes a last checkpoint");
        }
    }

    boolean hasBegun() {
        return state.stream().drainingSince() != null;
    }

    /** Whether the last checkpoint may still come. A pod that is being removed has failed, but is not idle. */
    boolean goesOn() {
        Long since = state.stream().drainingSince();
        return since != null
                && pods.stream().anyMatch(pod -> pod.execution().equals(coordinator) && !pod.isIdle())
                && pods.stream()
                        .noneMatch(pod -> pod.hasFailed() && !pod.execution().equals(coordinator))
                && !state.isDue(since + LIMIT.toMillis());
    }

    /** Whether nothing has happened meanwhile but that pods were stopped, which counts against no budget. */
    boolean wasUneventful() {
        return pods.stream()
                .noneMatch(pod -> pod.state() instanceof Observation.Ended ended
                        && (ended.report() instanceof Report.Published || (pod.hasFailed() && !pod.wasLost())));
    }
}
