package dev.dataflow.controller;

import dev.dataflow.core.schedule.Decision;
import dev.dataflow.resources.DataflowJob;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a run's transitions as Kubernetes Events, which are a courtesy: one that cannot be made is dropped. */
final class Events {
    private static final Logger LOG = LoggerFactory.getLogger(Events.class);

    /** When a node goes, a hundred tasks fail at once. The last transitions of a decision say the most. */
    private static final int MAX_AT_ONCE = 5;

    private final KubernetesClient client;
    private final Clock clock;

    Events(KubernetesClient client, Clock clock) {
        this.client = client;
        this.clock = clock;
    }

    void emit(DataflowJob job, List<Decision.Transition> transitions) {
        transitions.stream()
                .skip(Math.max(0, transitions.size() - MAX_AT_ONCE))
                .forEach(transition -> emit(job, transition));
    }

    private void emit(DataflowJob job, Decision.Transition transition) {
        String namespace = job.getMetadata().getNamespace();
        LOG.info("{}/{}: {}: {}", namespace, job.getMetadata().getName(), transition.reason(), transition.message());
        Instant now = clock.instant();
        String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
        // Events of one second are listed in the order of their names.
        String suffix = Long.toHexString(ChronoUnit.MICROS.between(Instant.EPOCH, now));
        try {
            client.resource(new EventBuilder()
                            .withMetadata(JobObjects.metadata(job, JobObjects.name(job, suffix))
                                    .build())
                            .withNewInvolvedObject()
                            .withApiVersion(job.getApiVersion())
                            .withKind(job.getKind())
                            .withNamespace(namespace)
                            .withName(job.getMetadata().getName())
                            .withUid(job.getMetadata().getUid())
                            .endInvolvedObject()
                            .withType(transition.warning() ? "Warning" : "Normal")
                            .withReason(transition.reason())
                            .withMessage(transition.message())
                            .withNewSource("dataflow-operator", null)
                            .withFirstTimestamp(time)
                            .withLastTimestamp(time)
                            .withCount(1)
                            .build())
                    .create();
        } catch (KubernetesClientException e) {
            LOG.debug("an Event was dropped", e);
        }
    }
}
