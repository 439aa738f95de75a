package dev.dataflow.controller;

import static java.util.Objects.requireNonNull;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.model.report.ReportWire;
import dev.dataflow.resources.DataflowJob;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One job's pods, during one reconciliation. */
final class JobPods {
    private static final String NO_CLAIM = "ClaimNotFound";
    private static final String NO_QUOTA = "QuotaExceeded";
    private static final String NO_NAMESPACE = "NamespaceTerminating";

    /** How long past its grace period a deleted pod is still waited for. One on a lost node never goes. */
    private static final Duration OVERDUE = Duration.ofSeconds(5);

    private final KubernetesClient client;
    private final Settings settings;
    private final DataflowJob job;
    private final Map<Execution, Pod> pods = new LinkedHashMap<>();

    /** Takes the pods that name the job, among which may be those of an earlier job of that name. */
    JobPods(KubernetesClient client, Settings settings, DataflowJob job, Collection<Pod> candidates) {
        this.client = client;
        this.settings = settings;
        this.job = job;
        candidates.stream()
                .sorted(Comparator.comparing((Pod pod) -> pod.getMetadata().getCreationTimestamp())
                        .thenComparing(pod -> pod.getMetadata().getName()))
                .forEach(pod -> PodIdentity.executionOf(pod, job).ifPresent(execution -> pods.put(execution, pod)));
    }

    /** Whether nothing will ever remove an obstacle to a deleted job's cleanup. */
    static boolean isForGood(Observation.Obstacle obstacle) {
        return obstacle.reason().equals(NO_CLAIM) || obstacle.reason().equals(NO_NAMESPACE);
    }

    JobPods withoutOverdue(Instant now) {
        List<Pod> others = pods.values().stream()
                .filter(pod -> !pod.isMarkedForDeletion()
                        || now.isBefore(Instant.parse(pod.getMetadata().getDeletionTimestamp())
                                .plus(OVERDUE)))
                .toList();
        return new JobPods(client, settings, job, others);
    }

    int size() {
        return pods.size();
    }

    List<Observation> observe() {
        return pods.entrySet().stream()
                .map(pod -> new Observation(pod.getKey(), stateOf(pod.getValue())))
                .toList();
    }

    private Observation.State stateOf(Pod pod) {
        return PodStates.of(
                pod,
                settings.dataInStatus(),
                () -> client.pods()
                        .resource(pod)
                        .inContainer(RunnerPod.CONTAINER)
                        .limitBytes(4 * ReportWire.MAX_BYTES)
                        .getLog());
    }

    /** Creates pods until one is refused, and says why that was. */
    Observation.@Nullable Obstacle launch(List<Decision.Launch> launches, Ledger.Run run) {
        if (launches.isEmpty()) {
            return null;
        }
        String namespace = job.getMetadata().getNamespace();
        PersistentVolumeClaim claim = client.persistentVolumeClaims()
                .inNamespace(namespace)
                .withName(run.claim())
                .get();
        if (claim == null || claim.isMarkedForDeletion()) {
            return new Observation.Obstacle(
                    NO_CLAIM,
                    "the namespace " + namespace + " has no PersistentVolumeClaim " + run.claim()
                            + "; create it, or apply the job anew with another volume.claimName");
        }
        RunnerPod template = new RunnerPod(
                job, settings, run, claim.getSpec().getAccessModes().contains("ReadWriteMany"));
        for (Decision.Launch launch : launches) {
            Observation.Obstacle obstacle = create(template, launch);
            if (obstacle != null) {
                if (obstacle.reason().equals(NO_QUOTA)) {
                    // The failed pods that are kept for their logs count against it too.
                    remove(pods.keySet().stream()
                            .filter(kept -> "Failed"
                                    .equals(requireNonNull(pods.get(kept))
                                            .getStatus()
                                            .getPhase()))
                            .toList());
                }
                return obstacle;
            }
        }
        return null;
    }

    private Observation.@Nullable Obstacle create(RunnerPod template, Decision.Launch launch) {
        try {
            client.resource(template.build(launch)).create();
            return null;
        } catch (IllegalArgumentException e) {
            return new Observation.Obstacle("PodRefused", "runner.affinity is not a pod's affinity: " + e.getMessage());
        } catch (KubernetesClientException e) {
            if (e.getStatus() == null || !Set.of(400, 403, 409, 422).contains(e.getCode())) {
                throw e;
            }
            String message = String.valueOf(e.getStatus().getMessage());
            if ("AlreadyExists".equals(e.getStatus().getReason())) {
                // Our own, which the cache has not seen yet.
                return null;
            }
            String reason = message.contains("quota") ? NO_QUOTA : "PodRefused";
            return new Observation.Obstacle(message.contains("being terminated") ? NO_NAMESPACE : reason, message);
        }
    }

    void remove(Collection<Execution> executions) {
        executions.stream()
                .map(pods::get)
                .filter(pod -> pod != null && !pod.isMarkedForDeletion())
                .forEach(pod -> client.resource(pod).delete());
    }

    /** Lets an edit of the runner's settings reach the pods that cannot start with the old ones. */
    void replaceOutdated() {
        remove(pods.entrySet().stream()
                .filter(pod -> PodIdentity.isOfOlderSpec(pod.getValue(), job)
                        && PodStates.obstacle(pod.getValue()).isPresent())
                .map(Map.Entry::getKey)
                .toList());
    }
}
