package dev.dataflow.controller;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.core.schedule.Observation;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.report.ReportWire;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateRunning;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Reads a pod as an attempt. It goes by the runner's container, which is seen to end a second before the pod, and by
 * its report: no exit code proves that a task has committed.
 */
final class PodStates {

    private static final Set<String> KUBELETS_REASONS = Set.of("StartError", "ContainerStatusUnknown", "OOMKilled");

    private PodStates() {}

    /**
     * Gives the state of a pod, unless it is still waiting to start.
     *
     * @param showData whether a failure may quote the job's data
     */
    static Optional<Observation.State> of(Pod pod, boolean showData, Supplier<String> log) {
        ContainerState container = container(pod);
        if (container.getTerminated() != null) {
            Report report = report(pod, container.getTerminated(), log);
            // An injected sidecar runs on, and holds the pod's resources, until the pod is deleted.
            boolean idle = pod.getStatus().getContainerStatuses().size() == 1;
            return Optional.of(new Observation.Ended(showData ? report : withoutData(report, pod), idle));
        }
        if (isLost(pod) || "Failed".equals(pod.getStatus().getPhase())) {
            return Optional.of(new Observation.Ended(
                    lost(pod), "Failed".equals(pod.getStatus().getPhase())));
        }
        return Optional.ofNullable(container.getRunning() == null ? null : new Observation.Running());
    }

    /** When the runner started, or else since when it waits as it does. */
    static Instant since(Pod pod) {
        ContainerState container = container(pod);
        return Optional.ofNullable(container.getRunning())
                .map(ContainerStateRunning::getStartedAt)
                .or(() -> Optional.ofNullable(container.getTerminated()).map(ContainerStateTerminated::getStartedAt))
                .map(Instant::parse)
                .orElseGet(() -> PodObstacles.since(pod));
    }

    private static Report report(Pod pod, ContainerStateTerminated end, Supplier<String> log) {
        String name = "pod " + pod.getMetadata().getName();
        if (end.getMessage() != null && !end.getMessage().isEmpty()) {
            try {
                return ReportWire.read(end.getMessage(), log);
            } catch (KubernetesClientException e) {
                return failed(FailureCode.POD_LOST, "the log of " + name + " cannot be read: " + e.getMessage());
            } catch (IllegalArgumentException e) {
                // The kubelet writes its own messages here too.
                if (!isLost(pod) && !KUBELETS_REASONS.contains(String.valueOf(end.getReason()))) {
                    return failed(
                            FailureCode.RUNNER_CRASHED,
                            name + " left no readable report; is its image of the operator's version?");
                }
            }
        }
        if ("OOMKilled".equals(end.getReason())) {
            return failed(
                    FailureCode.OUT_OF_MEMORY,
                    name
                            + " ran out of memory; raise runner.resources.limits.memory, retry.maxMemory or the parallelism");
        }
        if (isLost(pod) || "ContainerStatusUnknown".equals(end.getReason())) {
            return lost(pod);
        }
        return failed(
                FailureCode.RUNNER_CRASHED,
                name + " ended with exit code " + end.getExitCode() + " and no report: "
                        + requireNonNullElse(end.getMessage(), "see its log"));
    }

    private static Report withoutData(Report report, Pod pod) {
        if (report instanceof Report.Failed failed
                && failed.failure() != null
                && Set.of(FailureCode.BAD_DATA, FailureCode.INTERNAL_ERROR, FailureCode.EXCHANGE_LOST)
                        .contains(failed.failure().code())) {
            return new Report.Failed(failed.failure()
                    .withDetail("the reason may quote data, so it is only in the log of pod "
                            + pod.getMetadata().getName()));
        }
        return report;
    }

    private static boolean isLost(Pod pod) {
        return pod.isMarkedForDeletion()
                || pod.getStatus().getReason() != null
                || condition(pod, "DisruptionTarget", "True").isPresent();
    }

    private static Report lost(Pod pod) {
        return failed(
                FailureCode.POD_LOST,
                "pod " + pod.getMetadata().getName() + " was lost: "
                        + Optional.ofNullable(pod.getStatus().getMessage())
                                .or(() -> condition(pod, "DisruptionTarget", "True")
                                        .map(PodCondition::getMessage))
                                .orElse("it was deleted"));
    }

    private static Report failed(FailureCode code, String detail) {
        return new Report.Failed(Failure.of(code, detail));
    }

    static ContainerState container(Pod pod) {
        return pod.getStatus().getContainerStatuses().stream()
                .filter(status -> status.getName().equals(RunnerPod.CONTAINER))
                .map(ContainerStatus::getState)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseGet(ContainerState::new);
    }

    static Optional<PodCondition> condition(Pod pod, String type, String status) {
        return pod.getStatus().getConditions().stream()
                .filter(condition -> condition.getType().equals(type)
                        && condition.getStatus().equals(status))
                .findFirst();
    }
}
