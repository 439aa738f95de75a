package dev.dataflow.controller;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.core.schedule.Request;
import dev.dataflow.core.schedule.Runs;
import dev.dataflow.core.schedule.Scheduler;
import dev.dataflow.core.status.StatusView;
import dev.dataflow.model.Json;
import dev.dataflow.model.status.JobStatus;
import dev.dataflow.model.status.Phase;
import dev.dataflow.resources.DataflowJob;
import dev.dataflow.resources.Labels;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Observes a job's pods, asks the scheduler, and acts. It is not generation-aware, since an annotation starts a run. */
@ControllerConfiguration(
        name = "dataflow",
        finalizerName = "dataflow.dev/scratch",
        generationAwareEventProcessing = false)
final class JobReconciler implements Reconciler<DataflowJob>, Cleaner<DataflowJob> {
    private static final Logger LOG = LoggerFactory.getLogger(JobReconciler.class);

    /** How often a running job's duration is brought up to date. */
    private static final Duration TICK = Duration.ofSeconds(10);

    /** How soon what the API server refused is tried again. */
    private static final Duration RETRY = Duration.ofSeconds(2);

    private final KubernetesClient client;
    private final Settings settings;
    private final Clock clock;
    private final Ledgers ledgers;
    private final Events events;
    private final Deletions deletions;
    private final Coordinators coordinators;
    private final Refusals refusals = new Refusals();

    JobReconciler(KubernetesClient client, Settings settings, Clock clock) {
        this.client = client;
        this.settings = settings;
        this.clock = clock;
        this.ledgers = new Ledgers(client);
        this.events = new Events(client, clock);
        this.coordinators = new Coordinators(client, clock);
        this.deletions = new Deletions(client, settings, events);
    }

    @Override
    public List<EventSource<?, DataflowJob>> prepareEventSources(EventSourceContext<DataflowJob> context) {
        return List.of(
                coordinators.start(),
                new InformerEventSource<>(
                        InformerEventSourceConfiguration.from(Pod.class, DataflowJob.class)
                                .withNamespacesInheritedFromController()
                                .withLabelSelector(Labels.JOB_UID)
                                .withSecondaryToPrimaryMapper(JobReconciler::jobOf)
                                .build(),
                        context));
    }

    private static Set<ResourceID> jobOf(Pod pod) {
        String name = pod.getMetadata().getAnnotations().get(Labels.JOB_NAME);
        return name == null
                ? Set.of()
                : Set.of(new ResourceID(name, pod.getMetadata().getNamespace()));
    }

    @Override
    public UpdateControl<DataflowJob> reconcile(DataflowJob job, Context<DataflowJob> context) {
        if (!job.hasReadableSpec()) {
            return showStuck(
                    job,
                    "UnreadableSpec",
                    "the job has a field or value that this version of the operator does not know");
        }
        try {
            return advance(job, pods(job, context), clock.instant());
        } catch (KubernetesClientException e) {
            // A refusal, such as by a quota of ConfigMaps, is retried for ever, so the user must see it.
            return showStuck(job, "ApiError", refusal(job, e)).rescheduleAfter(RETRY);
        }
    }

    /** Adds a reason to the status. That still describes an older generation, if it has described any. */
    private static UpdateControl<DataflowJob> showStuck(DataflowJob job, String reason, String message) {
        ObjectNode status = Json.MAPPER
                .<ObjectNode>valueToTree(job.getStatus())
                .put("reason", reason)
                .put("message", message);
        if (!status.has("phase")) {
            status.put("phase", Phase.PENDING.toString())
                    .put("observedGeneration", job.getMetadata().getGeneration());
        }
        return show(Json.MAPPER.convertValue(status, JobStatus.class), job);
    }

    private UpdateControl<DataflowJob> advance(DataflowJob job, JobPods pods, Instant now) {
        List<Observation> seen = pods.observe(now);
        Ledger stored = Runs.afterEdit(
                ledgerOf(job, now), job.getStatus(), job.getMetadata().getGeneration(), now);
        Ledger heard = coordinators.hear(job, stored, pods, seen);
        List<Observation> observations = coordinators.correct(job, seen);
        Decision decision = Scheduler.decide(
                settings.jobOf(job), currentRun(job, heard, now), refusals.addTo(observations, job), now);
        Ledger ledger = decision.ledger();
        ledgers.store(job, ledger);
        events.emit(job, decision.transitions());
        Observation refused = pods.launch(decision.launches(), ledger.run().site(), now);
        refusals.set(job, refused);
        pods.remove(decision.removals());
        Optional.ofNullable(decision.drained()).ifPresent(pods::drain);

        if (ledger.atRest() && !currentRun(job, ledger, now).atRest()) {
            // The end of the run that an edit cut off is not the status of the edited job.
            return UpdateControl.<DataflowJob>noUpdate().rescheduleAfter(Duration.ZERO);
        }
        Observation.Obstacle obstacle = Runs.obstacle(ledger, request(job));
        JobStatus status = new StatusView(ledger, refusals.addTo(observations, job), obstacle)
                .render(job.getMetadata().getGeneration(), now);
        if (ledger.atRest()) {
            ledgers.forget(job);
            return rest(job, status, now);
        }
        boolean starting = observations.stream().anyMatch(pod -> pod.node() != null && !pod.hasStarted());
        Duration wait = refused != null || starting ? RETRY : TICK;
        Instant wakeAt = decision.wakeAt();
        return show(status, job)
                .rescheduleAfter(
                        wakeAt != null && wakeAt.isBefore(now.plus(wait)) ? Duration.between(now, wakeAt) : wait);
    }

    /** Shows that a job has ended, and deletes it when its time is up. */
    private UpdateControl<DataflowJob> rest(DataflowJob job, JobStatus status, Instant now) {
        UpdateControl<DataflowJob> control = show(status, job);
        Integer seconds = job.getSpec().ttlSecondsAfterFinished();
        if (seconds == null || control.isPatchStatus()) {
            return control;
        }
        Duration left = Duration.between(
                now, Instant.parse(requireNonNull(status.completionTime())).plusSeconds(seconds));
        if (left.compareTo(Duration.ZERO) > 0) {
            return control.rescheduleAfter(left);
        }
        // Only as it was seen: a job that has been edited meanwhile may have a new run.
        client.resource(job)
                .lockResourceVersion(job.getMetadata().getResourceVersion())
                .delete();
        return control;
    }

    @Override
    public DeleteControl cleanup(DataflowJob job, Context<DataflowJob> context) {
        Instant now = clock.instant();
        try {
            if (deletions.advance(job, () -> ledgerOf(job, now).run(), pods(job, context), now)) {
                ledgers.forget(job);
                refusals.set(job, null);
                return DeleteControl.defaultDelete();
            }
        } catch (KubernetesClientException e) {
            refusal(job, e);
        }
        return DeleteControl.noFinalizerRemoval().rescheduleAfter(RETRY);
    }

    /** Logs and gives the reason why a call to the API server has failed. */
    private static String refusal(DataflowJob job, KubernetesClientException error) {
        String message = error.getStatus() == null
                ? String.valueOf(error.getCause())
                : String.valueOf(error.getStatus().getMessage());
        LOG.info(
                "{}/{}: ApiError: {}",
                job.getMetadata().getNamespace(),
                job.getMetadata().getName(),
                message);
        return message;
    }

    private JobPods pods(DataflowJob job, Context<DataflowJob> context) {
        return new JobPods(client, settings, job, context.getSecondaryResources(Pod.class));
    }

    private Ledger currentRun(DataflowJob job, Ledger stored, Instant now) {
        return Runs.current(stored, request(job), settings.siteOf(job.getSpec()), now);
    }

    private Ledger ledgerOf(DataflowJob job, Instant now) {
        return ledgers.load(job)
                .orElseGet(() -> Runs.recovered(job.getStatus(), request(job), settings.siteOf(job.getSpec()), now));
    }

    private static Request request(DataflowJob job) {
        return Request.of(job.getSpec(), job.getMetadata().getAnnotations().get(Labels.RERUN));
    }

    /** Applies a status that has changed, with the UID, lest it reach a new job of the same name. */
    private static UpdateControl<DataflowJob> show(JobStatus status, DataflowJob job) {
        if (status.equals(job.getStatus())) {
            return UpdateControl.noUpdate();
        }
        ObjectMeta meta = job.getMetadata();
        DataflowJob patch = new DataflowJob();
        patch.setMetadata(new ObjectMetaBuilder()
                .withName(meta.getName())
                .withNamespace(meta.getNamespace())
                .withUid(meta.getUid())
                .build());
        patch.setStatus(status);
        return UpdateControl.patchStatus(patch);
    }
}
