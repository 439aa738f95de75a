package dev.dataflow.controller;

import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.core.schedule.Runs;
import dev.dataflow.core.schedule.Scheduler;
import dev.dataflow.core.schedule.StageLedger;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.resources.DataflowJob;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The work of the finalizer: a deleted job's pods go, and then a last pod removes its scratch files. */
final class Deletions {
    /** How long a deletion waits for a cleanup pod that does not run. */
    private static final Duration TO_START = Duration.ofSeconds(90);

    /** How long it waits in any case. */
    private static final Duration TO_FINISH = Duration.ofMinutes(10);

    private final KubernetesClient client;
    private final Settings settings;
    private final Events events;

    /** By job UID. These are never stored: the job's ConfigMap may be gone already, and cleaning twice is harmless. */
    private final Map<String, Deletion> deletions = new ConcurrentHashMap<>();

    /**
     * How far one has come.
     *
     * @param swept the other jobs whose leftovers go with this one
     * @param whole whether nothing will be left of it
     */
    private record Deletion(Ledger ledger, List<String> swept, boolean whole) {}

    Deletions(KubernetesClient client, Settings settings, Events events) {
        this.client = client;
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
            tellOfSkip(job, String.valueOf(e.getMessage()));
            done = true;
        }
        if (done) {
            deletions.remove(job.getMetadata().getUid());
        }
        return done;
    }

    private boolean step(DataflowJob job, Supplier<Ledger.Run> lastRun, JobPods pods, Instant now) {
        String uid = job.getMetadata().getUid();
        Leftovers leftovers = new Leftovers(client, job.getMetadata().getNamespace());
        Deletion deletion = deletions.get(uid);
        if (deletion == null) {
            Ledger.Run last = lastRun.get();
            deletion = new Deletion(
                    Runs.deleted(last, now), leftovers.sweepable(last.site().claim()), true);
        }
        Ledger.Run run = deletion.ledger().run();
        List<Observation> observations = pods.withoutOverdue(now).observe(now);
        // While a pod on a lost node may still run, the job's decisions are kept, so that it cannot publish.
        boolean zombies = observations.size() < pods.size();
        Assignment.Cleanup.Scope scope = Assignment.Cleanup.Scope.ofDeletion(zombies || !deletion.whole());
        Assignment.Cleanup work = new Assignment.Cleanup(scope, List.of(), deletion.swept());
        Decision decision = Scheduler.cleanUp(settings.jobOf(job), deletion.ledger(), observations, work, now);
        boolean whole = deletion.whole()
                && (decision.launches().isEmpty() || scope == Assignment.Cleanup.Scope.ALL)
                && decision.transitions().stream()
                        .noneMatch(told -> told.reason().equals(Decision.CLEANUP_FAILED));
        deletions.put(uid, new Deletion(decision.ledger(), deletion.swept(), whole));
        pods.remove(decision.removals());
        events.emit(job, decision.transitions());
        if (decision.ledger().atRest()) {
            if (observations.isEmpty() && whole) {
                leftovers.remove(deletion.swept());
            } else if (observations.isEmpty()) {
                leftovers.add(uid, run.site().claim());
            }
            return observations.isEmpty();
        }
        if (isOverdue(decision.ledger(), observations, now)) {
            pods.remove(observations.stream().map(Observation::execution).toList());
            leftovers.add(uid, run.site().claim());
            tellOfSkip(job, "no cleanup pod finished in time");
            return true;
        }
        Optional<Observation.Obstacle> forGood = Optional.ofNullable(pods.launch(decision.launches(), run.site(), now))
                .flatMap(Observation::obstacle)
                .filter(JobPods::isForGood);
        forGood.ifPresent(obstacle -> tellOfSkip(job, obstacle.message()));
        return forGood.isPresent();
    }

    private static boolean isOverdue(Ledger ledger, List<Observation> observations, Instant now) {
        StageLedger cleanup = ledger.stages().get(TaskId.CLEANUP.stage());
        boolean hasRun = (cleanup != null && cleanup.totals().failedAttempts() > 0)
                || observations.stream().anyMatch(pod -> pod.state() instanceof Observation.Running);
        return now.isAfter(Instant.ofEpochMilli(ledger.run().startTime()).plus(hasRun ? TO_FINISH : TO_START));
    }

    private void tellOfSkip(DataflowJob job, String why) {
        String left = ".dataflow/" + job.getMetadata().getUid() + " may be left on the volume: " + why;
        events.emit(job, List.of(new Decision.Transition(true, "CleanupSkipped", left)));
    }
}
