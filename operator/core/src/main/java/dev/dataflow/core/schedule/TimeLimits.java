package dev.dataflow.core.schedule;

import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.spec.JobSpec;
import java.util.List;
import java.util.Optional;

/** The job's limits on how long a run may take, and how long a pod may take to start. */
final class TimeLimits {
    private TimeLimits() {}

    static Optional<Failure> deadline(JobSpec spec, RunState state) {
        Integer seconds = spec.activeDeadlineSeconds();
        return seconds != null && state.isDue(state.activity().since() + seconds * 1000L)
                ? Optional.of(Failure.of(
                        FailureCode.DEADLINE_EXCEEDED,
                        "the run has taken longer than its activeDeadlineSeconds, " + seconds))
                : Optional.empty();
    }

    static Optional<Failure> start(JobSpec spec, List<Observation> observations, RunState state) {
        for (Observation pod : observations) {
            if (pod.hasStarted() || pod.execution().speculative() || !state.awaits(pod.execution())) {
                continue;
            }
            TaskId task = pod.execution().task();
            // A run that has ended waits for its cleanup only so long, whatever the reason.
            boolean queued = !task.equals(TaskId.CLEANUP)
                    && pod.obstacle().map(Observation.Obstacle::queue).orElse(pod.node() == null);
            // Its turn may never come: nobody has said that a node or the quota has room for that much memory.
            boolean enlarged = state.stage(task.stage()).retry(task.index()).doublings() > 0
                    && observations.stream().noneMatch(other -> other.state() instanceof Observation.Running);
            long since = Math.max(pod.since(), state.activity().since());
            if ((!queued || enlarged) && state.isDue(since + spec.startTimeout().toMillis())) {
                String why = task + " has not started in " + spec.startTimeout().toSeconds()
                        + " s (startTimeoutSeconds): "
                        + pod.obstacle().map(Observation.Obstacle::message).orElse("its pod is still being made");
                return Optional.of(
                        queued
                                ? Failure.of(
                                        FailureCode.OUT_OF_MEMORY,
                                        "after running out of memory, and with more of it, " + why
                                                + "; raise the parallelism")
                                : Failure.of(FailureCode.START_TIMEOUT, why));
            }
        }
        return Optional.empty();
    }
}
