package dev.dataflow.controller;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.core.schedule.Observation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds out what keeps a pod from starting, and since when. */
final class PodObstacles {
    private static final Set<String> STARTING = Set.of("ContainerCreating", "PodInitializing");

    /** How long a pod may take to be set up before the kubelet's Events are asked why. */
    static final Duration USUAL_SETUP = Duration.ofSeconds(4);

    private static final int MAX_MESSAGE = 1000;

    private PodObstacles() {}

    /** What the pod's own status tells. */
    static Optional<Observation.Obstacle> of(Pod pod) {
        return Optional.ofNullable(PodStates.container(pod).getWaiting())
                .filter(waiting -> waiting.getReason() != null && !STARTING.contains(waiting.getReason()))
                .map(waiting -> about(pod, waiting.getReason(), waiting.getMessage(), false))
                .or(() -> PodStates.condition(pod, "PodScheduled", "False").map(unscheduled -> {
                    // Room on a node may come at any time, but a claim does not bind by waiting.
                    boolean ofClaim = String.valueOf(unscheduled.getMessage())
                            .toLowerCase(Locale.ROOT)
                            .contains("persistentvolumeclaim");
                    return about(
                            pod,
                            requireNonNullElse(unscheduled.getReason(), "Unschedulable"),
                            unscheduled.getMessage(),
                            !ofClaim);
                }));
    }

    /** What only Events tell, such as that the Secret of a volume is missing. */
    static Optional<Observation.Obstacle> inEvents(Pod pod, KubernetesClient client) {
        return client
                .v1()
                .events()
                .inNamespace(pod.getMetadata().getNamespace())
                .withFields(Map.of(
                        "involvedObject.uid", pod.getMetadata().getUid(), "type", "Warning", "source", "kubelet"))
                .list()
                .getItems()
                .stream()
                .filter(event -> String.valueOf(event.getReason()).startsWith("Failed"))
                .max(Comparator.comparing(event -> String.valueOf(event.getLastTimestamp())))
                .map(event -> about(pod, event.getReason(), event.getMessage(), false));
    }

    /** When the pod got its node, or else was found to have none. */
    static Instant since(Pod pod) {
        return Instant.parse(pod.getStatus().getConditions().stream()
                .filter(condition ->
                        condition.getType().equals("PodScheduled") && condition.getLastTransitionTime() != null)
                .map(PodCondition::getLastTransitionTime)
                .findFirst()
                .orElse(pod.getMetadata().getCreationTimestamp()));
    }

    private static Observation.Obstacle about(Pod pod, String reason, @Nullable String message, boolean queue) {
        String text = "pod " + pod.getMetadata().getName() + ": " + requireNonNullElse(message, reason);
        return new Observation.Obstacle(reason, text.substring(0, Math.min(text.length(), MAX_MESSAGE)), queue);
    }
}
