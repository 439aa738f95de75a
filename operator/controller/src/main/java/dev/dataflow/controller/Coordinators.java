package dev.dataflow.controller;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.core.schedule.StreamLedger;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.report.StreamProgress;
import dev.dataflow.resources.DataflowJob;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The logs of all streams' coordinators. Once a second, each job whose coordinator has news is reconciled. */
final class Coordinators {
    /** A job that has pods is reconciled far more often, so this one has ended, is suspended or is gone. */
    private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(2);

    private static final int TAIL_LINES = 20;

    /** What one connection may bring, which bounds what a pod that floods its log costs. */
    private static final int MAX_BYTES = 1 << 20;

    private final KubernetesClient client;
    private final Clock clock;
    private final SimpleInboundEventSource<DataflowJob> events = new SimpleInboundEventSource<>();
    private final Map<String, Followed> byJob = new ConcurrentHashMap<>();
    private final ExecutorService opener = Executors.newCachedThreadPool(Coordinators::daemon);

    /** What a reconciliation is told. It changes only with the tick, so that a status is written once a second at most. */
    private record News(@Nullable StreamProgress progress, boolean frozen, boolean catchingUp) {
        static News in(CoordinatorLog log) {
            return new News(log.progress(), log.isFrozen(), log.isCatchingUp());
        }
    }

    /** One job's latest coordinator. */
    private final class Followed {
        final ResourceID job;
        final String podUid;
        final Execution execution;
        final CoordinatorLog log;
        volatile News news;
        volatile Instant asked = clock.instant();

        Followed(DataflowJob job, Execution execution, Pod pod) {
            this.job = ResourceID.fromResource(job);
            this.podUid = pod.getMetadata().getUid();
            this.execution = execution;
            this.log = new CoordinatorLog(
                    out -> client.pods()
                            .resource(pod)
                            .inContainer(RunnerPod.CONTAINER)
                            .limitBytes(MAX_BYTES)
                            .tailingLines(TAIL_LINES)
                            .withReadyWaitTimeout(0)
                            .watchLog(out),
                    opener,
                    clock::instant);
            log.keepOpen();
            this.news = News.in(log);
        }

        /** Says whether there is anything new. */
        synchronized boolean refresh() {
            News before = news;
            news = News.in(log);
            return !news.equals(before);
        }
    }

    Coordinators(KubernetesClient client, Clock clock) {
        this.client = client;
        this.clock = clock;
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "coordinator-log");
        thread.setDaemon(true);
        return thread;
    }

    /** Starts the ticks, and gives the source of their events. */
    @SuppressWarnings("FutureReturnValueIgnored") // they go on for as long as the operator does
    EventSource<?, DataflowJob> start() {
        Executors.newSingleThreadScheduledExecutor(Coordinators::daemon)
                .scheduleAtFixedRate(this::tick, 1, 1, TimeUnit.SECONDS);
        return events;
    }

    private void tick() {
        byJob.forEach((uid, followed) -> {
            if (clock.instant().isAfter(followed.asked.plus(FORGOTTEN_AFTER))) {
                followed.log.close();
                byJob.remove(uid, followed);
                return;
            }
            if (followed.refresh() && events.isRunning()) {
                events.propagateEvent(followed.job);
            }
            if (!followed.news.frozen()) {
                followed.log.keepOpen();
            }
        });
    }

    /** Follows the job's latest coordinator from now on, and gives the ledger with what that has said. */
    Ledger hear(DataflowJob job, Ledger ledger, JobPods pods, List<Observation> observations) {
        Observation latest = observations.stream()
                .filter(pod -> pod.execution().task().equals(TaskId.FINISH) && pod.hasStarted())
                .filter(pod -> pod.execution().run() == ledger.run().number()
                        && ledger.run().request().streams())
                .max(Comparator.comparing(pod -> pod.execution().generation()))
                .orElse(null);
        Followed followed = latest == null
                ? byJob.get(job.getMetadata().getUid())
                : follow(job, latest.execution(), pods.pod(latest.execution()));
        if (followed == null) {
            return ledger;
        }
        followed.asked = clock.instant();
        if (latest == null) {
            followed.log.close();
        }
        if (latest == null || !latest.isLive()) {
            // Its last checkpoint goes into the same status as its end.
            followed.refresh();
        }
        StreamProgress progress = followed.news.progress();
        return progress == null ? ledger : StreamLedger.heard(ledger, followed.execution, progress, clock.instant());
    }

    private Followed follow(DataflowJob job, Execution execution, Pod pod) {
        String podUid = pod.getMetadata().getUid();
        Followed before = byJob.get(job.getMetadata().getUid());
        if (before != null && (before.podUid.equals(podUid) || isLater(before.execution, execution))) {
            return before;
        }
        if (before != null) {
            before.log.close();
        }
        Followed followed = new Followed(job, execution, pod);
        byJob.put(job.getMetadata().getUid(), followed);
        return followed;
    }

    /** A coordinator on a lost node outlasts its successors. */
    private static boolean isLater(Execution one, Execution other) {
        return one.run() == other.run() && one.generation() > other.generation();
    }

    /** The observations, with what only the coordinator's log tells. */
    List<Observation> correct(DataflowJob job, List<Observation> observations) {
        Followed followed = byJob.get(job.getMetadata().getUid());
        return observations.stream()
                .map(pod -> followed != null && pod.execution().equals(followed.execution)
                        ? new Observation(pod.execution(), corrected(pod, followed.news), pod.since(), pod.node())
                        : pod)
                .toList();
    }

    private static Observation.State corrected(Observation pod, News news) {
        if (news.frozen() && pod.state() instanceof Observation.Running) {
            String why = "it is frozen: its log has shown no heartbeat for " + CoordinatorLog.FROZEN_AFTER.toSeconds()
                    + " s";
            return new Observation.Ended(new Report.Failed(Failure.of(FailureCode.POD_LOST, why)), false);
        }
        // Its pod, and so its log, is removed once its success is recorded.
        return news.catchingUp() && pod.state() instanceof Observation.Ended && !pod.hasFailed()
                ? new Observation.Running()
                : pod.state();
    }
}
