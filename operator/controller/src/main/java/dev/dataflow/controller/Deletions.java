package dev.dataflow.controller;

import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.core.schedule.Scheduler;
import dev.dataflow.core.schedule.StageLedger;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.resources.DataflowJob;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The work of the finalizer: a deleted job's pods go, and then a last pod removes its scratch files. */
final class Deletions {
    /** How long a deletion waits for a cleanup pod that does not run. */
    private static final Duration TO_START = Duration.ofSeconds(90);

    /** How long it waits in any case. */
    private static final Duration TO_FINISH = Duration.ofMinutes(10);

    private final Settings settings;
    private final Events events;

    /** By job UID. These are never stored: the job's ConfigMap may be gone already, and cleaning twice is harmless. */
    private final Map<String, Ledger> ledgers = new ConcurrentHashMap<>();

    Deletions(Settings settings, Events events) {
        this.settings = settings;
        this.events = events;
    }

    /** Takes the next step, and says whether the job may go now. */
    boolean advance(DataflowJob job, Supplier<Ledger.Run> lastRun, JobPods pods, Instant now) {
        boolean done;
        try {
            done = step(job, lastRun, pods, now);
        } catch (RuntimeException e) {
            if (now.isBefore(
                    Instant.parse(job.getMetadata().getDeletionTimestamp()).plus(TO_FINISH))) {
                throw e;
            }
            done = giveUp(job, String.valueOf(e.getMessage()));
        }
        if (done) {
            ledgers.remove(job.getMetadata().getUid());
        }
        return done;
    }

    private boolean step(DataflowJob job, Supplier<Ledger.Run> lastRun, JobPods pods, Instant now) {
        String uid = job.getMetadata().getUid();
        List<Observation> observations = pods.withoutOverdue(now).observe();
        Ledger ledger = ledgers.computeIfAbsent(uid, absent -> Scheduler.deleted(lastRun.get(), now));
        boolean zombies = observations.size() < pods.size();
        Decision decision = Scheduler.cleanUp(settings.jobOf(job.getSpec()), ledger, observations, zombies, now);
        ledgers.put(uid, decision.ledger());
        pods.remove(decision.removals());
        events.emit(job, decision.transitions());
        if (decision.ledger().atRest()) {
            return observations.isEmpty();
        }
        StageLedger cleanup = decision.ledger().stages().get(TaskId.CLEANUP.stage());
        boolean hasRun = (cleanup != null && cleanup.totals().failedAttempts() > 0)
                || observations.stream().anyMatch(pod -> pod.state() instanceof Observation.Running);
        if (now.isAfter(Instant.ofEpochMilli(ledger.run().startTime()).plus(hasRun ? TO_FINISH : TO_START))) {
            pods.remove(observations.stream().map(Observation::execution).toList());
            return giveUp(job, "no cleanup pod finished in time");
        }
        Observation.Obstacle obstacle = pods.launch(decision.launches(), ledger.run());
        return obstacle != null && JobPods.isForGood(obstacle) && giveUp(job, obstacle.message());
    }

    private boolean giveUp(DataflowJob job, String why) {
        String left = ".dataflow/" + job.getMetadata().getUid() + " may be left on the volume: " + why;
        events.emit(job, List.of(new Decision.Transition(true, "CleanupSkipped", left)));
        return true;
    }
}
