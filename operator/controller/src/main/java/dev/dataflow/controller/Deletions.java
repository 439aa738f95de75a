package dev.dataflow.controller;

import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.core.schedule.Scheduler;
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
        String uid = job.getMetadata().getUid();
        List<Observation> observations = pods.withoutOverdue(now).observe();
        Ledger ledger = ledgers.computeIfAbsent(uid, absent -> Scheduler.deleted(lastRun.get(), now));
        Decision decision = Scheduler.cleanUp(settings.jobOf(job.getSpec()), ledger, observations, now);
        ledgers.put(uid, decision.ledger());
        Observation.Obstacle obstacle = pods.launch(decision.launches(), ledger.run());
        pods.remove(decision.removals());
        events.emit(job, decision.transitions());

        boolean running = observations.stream().anyMatch(pod -> pod.state() instanceof Observation.Running);
        Instant deadline = Instant.ofEpochMilli(ledger.run().startTime()).plus(running ? TO_FINISH : TO_START);
        boolean hopeless = now.isAfter(deadline) || (obstacle != null && JobPods.isForGood(obstacle));
        if (hopeless) {
            pods.remove(observations.stream().map(Observation::execution).toList());
            String left = "no cleanup pod could finish; " + ".dataflow/" + uid + " may be left on the claim "
                    + ledger.run().claim();
            events.emit(job, List.of(new Decision.Transition(true, "CleanupSkipped", left)));
        }
        boolean done = hopeless || (decision.ledger().atRest() && observations.isEmpty());
        if (done) {
            ledgers.remove(uid);
        }
        return done;
    }
}
