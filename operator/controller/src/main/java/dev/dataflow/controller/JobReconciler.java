package dev.dataflow.controller;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.core.schedule.Runs;
import dev.dataflow.core.schedule.Scheduler;
import dev.dataflow.core.status.StatusView;
import dev.dataflow.model.Json;
import dev.dataflow.model.spec.JobSpec;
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
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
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
import java.util.Set;

/** Observes a job's pods, asks the scheduler, and acts. It is not generation-aware, since an annotation starts a run. */
@ControllerConfiguration(
        name = "dataflow",
        finalizerName = "dataflow.dev/scratch",
        generationAwareEventProcessing = false)
final class JobReconciler implements Reconciler<DataflowJob>, Cleaner<DataflowJob> {
    /** How often a running job's duration is brought up to date. */
    private static final Duration TICK = Duration.ofSeconds(10);

    /** How soon what kept a pod from being created is tried again. */
    private static final Duration RETRY = Duration.ofSeconds(2);

    private final KubernetesClient client;
    private final Settings settings;
    private final Clock clock;
    private final Ledgers ledgers;
    private final Events events;
    private final Deletions deletions;

    JobReconciler(KubernetesClient client, Settings settings, Clock clock) {
        this.client = client;
        this.settings = settings;
        this.clock = clock;
        this.ledgers = new Ledgers(client);
        this.events = new Events(client, clock);
        this.deletions = new Deletions(settings, events);
    }

    @Override
    public List<EventSource<?, DataflowJob>> prepareEventSources(EventSourceContext<DataflowJob> context) {
        return List.of(new InformerEventSource<>(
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
        Instant now = clock.instant();
        JobPods pods = pods(job, context);
        List<Observation> observations = pods.observe();
        Decision decision = Scheduler.decide(
                settings.jobOf(job.getSpec()), currentRun(job, ledgerOf(job, now), now), observations, now);
        ledgers.store(job, decision.ledger());
        Observation.Obstacle obstacle =
                pods.launch(decision.launches(), decision.ledger().run());
        pods.remove(decision.removals());
        pods.replaceOutdated();
        events.emit(job, decision.transitions());
        if (decision.ledger().atRest() && !decision.ledger().run().request().equals(request(job))) {
            if (!currentRun(job, decision.ledger(), now).atRest()) {
                // The end of the run that an edit cut off is not the status of the edited job.
                return UpdateControl.<DataflowJob>noUpdate().rescheduleAfter(Duration.ZERO);
            }
            obstacle = Runs.RERUN_REQUIRED;
        }

        JobStatus status = new StatusView(decision.ledger(), observations, obstacle)
                .render(job.getMetadata().getGeneration(), now);
        UpdateControl<DataflowJob> control = status.equals(job.getStatus())
                ? UpdateControl.noUpdate()
                : UpdateControl.patchStatus(withOnly(status, job));
        if (decision.ledger().atRest()) {
            ledgers.forget(job);
            return control;
        }
        Duration wait = obstacle == null ? TICK : RETRY;
        Instant wakeAt = decision.wakeAt();
        return control.rescheduleAfter(
                wakeAt != null && wakeAt.isBefore(now.plus(wait)) ? Duration.between(now, wakeAt) : wait);
    }

    /** An error of the API server, such as a quota of ConfigMaps, is retried for ever, so the user must see it. */
    @Override
    public ErrorStatusUpdateControl<DataflowJob> updateErrorStatus(
            DataflowJob job, Context<DataflowJob> context, Exception error) {
        JobStatus before = job.getStatus();
        if (job.isMarkedForDeletion()
                || !(error instanceof KubernetesClientException refused)
                || refused.getStatus() == null) {
            return ErrorStatusUpdateControl.noStatusUpdate();
        }
        ObjectNode status = Json.MAPPER
                .<ObjectNode>valueToTree(before)
                .put("reason", "ApiError")
                .put("message", refused.getStatus().getMessage());
        status.putIfAbsent("phase", Json.MAPPER.valueToTree(Phase.PENDING));
        return ErrorStatusUpdateControl.patchStatus(withOnly(Json.MAPPER.convertValue(status, JobStatus.class), job));
    }

    @Override
    public DeleteControl cleanup(DataflowJob job, Context<DataflowJob> context) {
        Instant now = clock.instant();
        if (!deletions.advance(job, () -> ledgerOf(job, now).run(), pods(job, context), now)) {
            return DeleteControl.noFinalizerRemoval().rescheduleAfter(RETRY);
        }
        ledgers.forget(job);
        return DeleteControl.defaultDelete();
    }

    private JobPods pods(DataflowJob job, Context<DataflowJob> context) {
        return new JobPods(client, settings, job, context.getSecondaryResources(Pod.class));
    }

    private Ledger currentRun(DataflowJob job, Ledger stored, Instant now) {
        return Runs.current(stored, request(job), settings.imageOf(job.getSpec()), now);
    }

    /**
     * The stored ledger, or a first one. If a job has lost its ledger, the status still has the run's number, and the
     * volume has the run's outcome or its commits, so that run is not published twice.
     */
    private Ledger ledgerOf(DataflowJob job, Instant now) {
        return ledgers.load(job).orElseGet(() -> {
            JobStatus status = job.getStatus();
            int number = 1;
            if (status != null && status.run() != null) {
                boolean edited = !request(job).fingerprint().equals(status.fingerprint());
                number = status.run() + (edited ? 1 : 0);
            }
            JobSpec spec = job.getSpec();
            return Ledger.start(new Ledger.Run(
                    number, request(job), settings.claimOf(spec), settings.imageOf(spec), now.toEpochMilli()));
        });
    }

    private static Ledger.Request request(DataflowJob job) {
        return Runs.request(job.getSpec(), job.getMetadata().getAnnotations().get(Labels.RERUN));
    }

    /** What is applied to the server: the status, and the UID, lest it reach a new job of the same name. */
    private static DataflowJob withOnly(JobStatus status, DataflowJob job) {
        ObjectMeta meta = job.getMetadata();
        DataflowJob patch = new DataflowJob();
        patch.setMetadata(new ObjectMetaBuilder()
                .withName(meta.getName())
                .withNamespace(meta.getNamespace())
                .withUid(meta.getUid())
                .build());
        patch.setStatus(status);
        return patch;
    }
}
