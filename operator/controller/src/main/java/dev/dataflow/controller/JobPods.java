package dev.dataflow.controller;

import static java.util.Objects.requireNonNull;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Drain;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.core.schedule.Site;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.ReportWire;
import dev.dataflow.resources.DataflowJob;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One job's pods, during one reconciliation. */
final class JobPods {
    private static final String NO_CLAIM = "ClaimNotFound";
    private static final String NO_QUOTA = "QuotaExceeded";
    private static final String NO_NAMESPACE = "NamespaceTerminating";

    /** How long past its grace period a deleted pod is still waited for. One on a lost node never goes. */
    private static final Duration OVERDUE = Duration.ofSeconds(5);

    /** The pods that one reconciliation makes, or removes, before other jobs get their turn. Each brings on the next. */
    private static final int AT_ONCE = 50;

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

    Pod pod(Execution execution) {
        return requireNonNull(pods.get(execution));
    }

    int size() {
        return pods.size();
    }

    List<Observation> observe(Instant now) {
        String current = RunnerPod.digestOfSettings(job, settings);
        // Events are asked about one pod only. What keeps it most likely keeps the others too.
        Map<Execution, Observation.Obstacle> told = new HashMap<>();
        pods.entrySet().stream()
                .filter(pod -> isSlowToSetUp(pod.getValue(), now))
                .findFirst()
                .ifPresent(slow -> PodObstacles.inEvents(slow.getValue(), client)
                        .ifPresent(found -> told.put(slow.getKey(), found)));
        List<Observation> observations = new ArrayList<>();
        pods.forEach((execution, pod) -> {
            Observation.State state = PodStates.of(pod, settings.dataInStatus(), () -> endOfLog(pod, execution))
                    .orElseGet(() -> new Observation.Waiting(
                            PodObstacles.of(pod).orElse(told.get(execution)),
                            !current.equals(pod.getMetadata().getAnnotations().get(RunnerPod.SETTINGS))));
            observations.add(new Observation(
                    execution,
                    state,
                    PodStates.since(pod).toEpochMilli(),
                    pod.getSpec().getNodeName()));
        });
        return observations;
    }

    private static boolean isSlowToSetUp(Pod pod, Instant now) {
        return pod.getSpec().getNodeName() != null
                && !pod.isMarkedForDeletion()
                && PodStates.container(pod).getWaiting() != null
                && PodObstacles.of(pod).isEmpty()
                && now.isAfter(PodObstacles.since(pod).plus(PodObstacles.USUAL_SETUP));
    }

    /** Only the run's own tasks have long reports, so the logs of many pods never add up to much. */
    private String endOfLog(Pod pod, Execution execution) {
        int lines = execution.task().stage() > 0 ? ReportWire.MAX_FAILURE_LINES : ReportWire.MAX_LINES;
        return client.pods()
                .resource(pod)
                .inContainer(RunnerPod.CONTAINER)
                .limitBytes(lines * ReportWire.MAX_LINE_LENGTH)
                .tailingLines(lines)
                .getLog();
    }

    /** Creates pods until one is refused, and tells of that one. */
    @Nullable
    Observation launch(List<Decision.Launch> launches, Site site, Instant now) {
        if (launches.isEmpty()) {
            return null;
        }
        BiFunction<Decision.Launch, Observation.Obstacle, Observation> refused = (launch, obstacle) ->
                new Observation(launch.execution(), new Observation.Refused(obstacle), now.toEpochMilli(), null);
        String namespace = job.getMetadata().getNamespace();
        PersistentVolumeClaim claim = claim(site.claim());
        if (claim == null) {
            return refused.apply(
                    launches.get(0),
                    new Observation.Obstacle(
                            NO_CLAIM,
                            "the namespace " + namespace + " has no PersistentVolumeClaim "
                                    + site.claim()
                                    + "; create it, or apply the job anew with another volume.claimName",
                            false));
        }
        // A cleanup must not wait for a claim that is missing, and so holds nothing.
        boolean cleans = launches.get(0).work() instanceof Assignment.Cleanup;
        RunnerPod template = new RunnerPod(
                job,
                settings,
                cleans ? site.retaining(name -> claim(name) != null) : site,
                claim.getSpec().getAccessModes().contains("ReadWriteMany"));
        for (Decision.Launch launch : launches.subList(0, Math.min(launches.size(), AT_ONCE))) {
            Observation.Obstacle obstacle = create(template, launch);
            if (obstacle != null) {
                if (obstacle.reason().equals(NO_QUOTA)) {
                    // The failed pods that are kept for their logs count against it too.
                    remove(pods.keySet().stream()
                            .filter(kept ->
                                    "Failed".equals(pod(kept).getStatus().getPhase()))
                            .toList());
                }
                return refused.apply(launch, obstacle);
            }
        }
        return null;
    }

    private @Nullable PersistentVolumeClaim claim(String name) {
        PersistentVolumeClaim claim = client.persistentVolumeClaims()
                .inNamespace(job.getMetadata().getNamespace())
                .withName(name)
                .get();
        return claim == null || claim.isMarkedForDeletion() ? null : claim;
    }

    private Observation.@Nullable Obstacle create(RunnerPod template, Decision.Launch launch) {
        try {
            client.resource(template.build(launch)).create();
            return null;
        } catch (IllegalArgumentException e) {
            return new Observation.Obstacle(
                    "PodRefused", "runner.affinity is not a pod's affinity: " + e.getMessage(), false);
        } catch (KubernetesClientException e) {
            if (e.getStatus() == null || !Set.of(400, 403, 409, 422).contains(e.getCode())) {
                throw e;
            }
            String message = String.valueOf(e.getStatus().getMessage());
            if ("AlreadyExists".equals(e.getStatus().getReason())) {
                // Our own, which the cache has not seen yet.
                return null;
            }
            // A quota's conflicts pass too. One that demands a field of every pod, however, is never met by waiting.
            boolean quota = message.contains("exceeded quota")
                    || e.getCode() == 409
                    || message.contains("status unknown for quota");
            String reason = quota ? NO_QUOTA : "PodRefused";
            return new Observation.Obstacle(
                    message.contains("being terminated") ? NO_NAMESPACE : reason, message, quota);
        }
    }

    /** Tells a stream's coordinator to end, with the time for a last checkpoint. */
    void drain(Execution coordinator) {
        Pod pod = pod(coordinator);
        if (!pod.isMarkedForDeletion()) {
            client.resource(pod).withGracePeriod(Drain.LIMIT.toSeconds()).delete();
        }
    }

    void remove(Collection<Execution> executions) {
        executions.stream()
                .map(pods::get)
                .filter(pod -> pod != null && !pod.isMarkedForDeletion())
                .limit(AT_ONCE)
                .forEach(pod -> client.resource(pod).delete());
    }
}
