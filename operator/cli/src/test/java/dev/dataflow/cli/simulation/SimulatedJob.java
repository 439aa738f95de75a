package dev.dataflow.cli.simulation;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Job;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.core.schedule.Request;
import dev.dataflow.core.schedule.Runs;
import dev.dataflow.core.schedule.Scheduler;
import dev.dataflow.core.schedule.Site;
import dev.dataflow.core.schedule.StreamLedger;
import dev.dataflow.core.status.StatusView;
import dev.dataflow.model.Json;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.status.JobStatus;
import dev.dataflow.runner.publish.Settlement;
import dev.dataflow.runner.task.Engine;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** One job as the API server keeps it, and an operator that looks after it as the reconciler does. */
final class SimulatedJob {
    final SimulatedCluster cluster;
    JobStatus status;

    private final World world;
    private final Scratch scratch;
    private final Consumer<Ledger> onStore;
    private Job job;
    private Request request;
    private int generation;

    /** The ledger in its stored form. */
    private String stored;

    private boolean deleted;

    /** What only the operator's memory has. */
    private Ledger deletion;

    SimulatedJob(World world, String uid, Function<Volume, Engine> engines, Consumer<Ledger> onStore) {
        this.world = world;
        this.scratch = new Scratch(world.root, uid, 1);
        this.cluster = new SimulatedCluster(world, uid, engines);
        this.onStore = onStore;
    }

    /** Creates or edits the job, and gives what it now asks for. */
    Request apply(JobSpec spec, String rerun, int maxRunningPods) {
        job = new Job("test", spec, Job.Capacity.ofPods(maxRunningPods), new Assignment.ResultForm(0, false), true);
        request = Request.of(spec, rerun);
        generation++;
        return request;
    }

    void loseLedger() {
        if (status != null && stored != null && status.run() == ledger().run().number()) {
            stored = null;
        }
    }

    /** A job that the operator has yet to see has no finalizer, and nothing to simulate. */
    void delete() {
        deleted |= stored != null;
    }

    boolean isDeleted() {
        return deleted;
    }

    /** Whether its finalizer has let go. Its zombies may still run. */
    boolean isGone() {
        return deletion != null && deletion.atRest() && cluster.pods.isEmpty();
    }

    /** Removes what its zombies have kept on the volume, as a later job's deletion does, and says whether it could. */
    boolean sweep() {
        if (!isGone() || !cluster.zombies.isEmpty()) {
            return false;
        }
        new Settlement(new Volume(), scratch).sweep();
        return true;
    }

    boolean isAtRest() {
        return stored != null
                && status != null
                && status.phase().isFinal()
                && current(edited()).atRest();
    }

    Ledger ledger() {
        return stored == null ? Runs.recovered(status, request, Site.LOCAL, now()) : Json.read(stored, Ledger.class);
    }

    void tick() {
        cluster.tick();
        if (world.random.nextBoolean() && !isGone()) {
            if (deleted) {
                cleanUp();
            } else {
                reconcile();
            }
        }
    }

    private Instant now() {
        return Instant.ofEpochMilli(world.now);
    }

    private Ledger edited() {
        return Runs.afterEdit(ledger(), status, generation, now());
    }

    private Ledger current(Ledger ledger) {
        return Runs.current(ledger, request, Site.LOCAL, now());
    }

    /** The operator may die between any two of its calls. */
    private void reconcile() {
        List<Observation> seen = cluster.view();
        Decision decision = Scheduler.decide(job, current(heard(edited(), seen)), seen, now());
        Ledger ledger = decision.ledger();
        List<Runnable> calls = new ArrayList<>(List.of(() -> {
            stored = Json.write(ledger);
            onStore.accept(ledger);
        }));
        calls.addAll(podCalls(decision));
        if (!ledger.atRest() || current(ledger).atRest()) {
            calls.add(() ->
                    status = new StatusView(ledger, seen, Runs.obstacle(ledger, request)).render(generation, now()));
        }
        boolean dies = world.oneIn(10);
        calls.subList(0, dies ? world.random.nextInt(calls.size()) : calls.size())
                .forEach(Runnable::run);
        if (dies && world.sabotage == Sabotage.OPERATOR_FORGETS && world.oneIn(4)) {
            stored = null;
            status = null;
        }
        if (world.sabotage == Sabotage.OUTCOME_IS_REMOVED && ledger.hasSucceeded()) {
            new Volume().removeTree(scratch.jobFolder());
        }
    }

    /** The ledger with the last line of the latest coordinator's log. */
    private Ledger heard(Ledger ledger, List<Observation> seen) {
        return seen.stream()
                .map(Observation::execution)
                .filter(execution -> execution.run() == ledger.run().number() && cluster.logs.containsKey(execution))
                .max(Comparator.comparing(Execution::generation))
                .map(latest -> StreamLedger.heard(ledger, latest, cluster.logs.get(latest), now()))
                .orElse(ledger);
    }

    private void cleanUp() {
        if (deletion == null || (world.oneIn(40) && !deletion.atRest())) {
            deletion = Runs.deleted(ledger().run(), now());
        }
        List<String> swept = world.sabotage == Sabotage.CLEANUP_IS_WIDE ? List.of(BatchAudit.BYSTANDER) : List.of();
        // A pod that the cache has yet to show is as dangerous as a zombie.
        boolean alone = cluster.zombies.isEmpty()
                && cluster.pods.keySet().stream()
                        .allMatch(pod -> pod.run() == deletion.run().number());
        Assignment.Cleanup work = new Assignment.Cleanup(Assignment.Cleanup.Scope.ofDeletion(!alone), List.of(), swept);
        Decision decision = Scheduler.cleanUp(job, deletion, cluster.view(), work, now());
        deletion = decision.ledger();
        podCalls(decision).forEach(Runnable::run);
    }

    private List<Runnable> podCalls(Decision decision) {
        List<Runnable> calls = new ArrayList<>();
        decision.launches().forEach(launch -> calls.add(() -> cluster.create(launch)));
        Stream.concat(decision.removals().stream(), Stream.ofNullable(decision.drained()))
                .forEach(execution -> calls.add(() -> cluster.delete(execution)));
        return calls;
    }
}
