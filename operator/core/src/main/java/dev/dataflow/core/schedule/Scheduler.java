package dev.dataflow.core.schedule;

import static java.util.stream.Collectors.toSet;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Report;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Decides what a job does next. */
public final class Scheduler {
    private static final int FAILED_PODS_KEPT = 3;

    private final Job job;
    private final RunState state;
    private final List<Observation> observations;
    private final List<Decision.Launch> launches = new ArrayList<>();
    private final Set<Execution> seen;
    private long wakeAt = Long.MAX_VALUE;

    private Scheduler(Job job, Ledger ledger, List<Observation> observations, Instant now) {
        this.job = job;
        this.state = new RunState(ledger, now);
        this.observations = observations;
        this.seen = observations.stream().map(Observation::execution).collect(toSet());
    }

    /**
     * Records what has ended, and starts the tasks that are missing. An attempt that was started but is not seen is
     * simply started again under the same name, which the caller must tolerate.
     *
     * @param observations the job's attempts that exist, of any run, oldest first
     */
    public static Decision decide(Job job, Ledger ledger, List<Observation> observations, Instant now) {
        Scheduler scheduler = new Scheduler(job, ledger, observations, now);
        scheduler.recordCleanup();
        if (!scheduler.state.hasEnded()) {
            scheduler.advance(ledger.outline());
        }
        scheduler.startCleanup(false);
        scheduler.state.noteEnding();
        return scheduler.decision(FAILED_PODS_KEPT);
    }

    /** The ledger with which {@link #cleanUp} starts, once a job is deleted. */
    public static Ledger deleted(Ledger.Run last, Instant now) {
        return Ledger.start(new Ledger.Run(
                        last.number() + 1, last.request(), last.claim(), last.image(), now.toEpochMilli()))
                .aborted("the job was deleted", now);
    }

    /**
     * Removes a deleted job's attempts and, once they are gone, runs its cleanup task, until the ledger is at rest.
     *
     * @param zombies whether an attempt that is not among those seen may still run. The job's decisions are then kept,
     *     so that it cannot publish.
     */
    public static Decision cleanUp(
            Job job, Ledger ledger, List<Observation> observations, boolean zombies, Instant now) {
        Scheduler scheduler = new Scheduler(job, ledger, observations, now);
        scheduler.recordCleanup();
        if (observations.stream()
                .allMatch(pod -> pod.execution().run() == ledger.run().number())) {
            scheduler.startCleanup(!zombies);
        }
        return scheduler.decision(0);
    }

    private void advance(@Nullable Outline outline) {
        RunGraph graph;
        try {
            graph = new RunGraph(job, outline);
        } catch (DataflowException invalid) {
            state.fail(invalid.failure());
            return;
        }
        Recorder recorder = new Recorder(job, state);
        forEachReport((execution, report) -> {
            // What a task with a head start reports keeps until its parents' reports are in.
            if (graph.parentsAreDone(execution.task().stage(), state)) {
                recorder.record(execution, report, graph);
            }
        });
        if (state.hasEnded()) {
            return;
        }
        HeadStart headStart = new HeadStart(graph, state, observations);
        List<Integer> startable = new ArrayList<>(graph.runnable(state));
        for (int stage : graph.blocked(state)) {
            if (!headStart.isFed(stage) && state.stage(stage).started()) {
                // It gives way. In a new generation, its pods are no longer awaited, and are removed.
                state.put(state.stage(stage).reset());
            } else if (job.headStart() && headStart.isFed(stage) && headStart.mayStart(stage)) {
                startable.add(stage);
            }
        }
        for (int stage : startable) {
            startMissing(stage, () -> graph.tasks(stage, state), execution -> graph.launch(execution, state));
        }
    }

    private void recordCleanup() {
        if (state.isUnsettled()) {
            // An unsettled run has ended, so its cleanup is the only task that is awaited.
            forEachReport(new Recorder(job, state)::recordCleanup);
        }
    }

    private void startCleanup(boolean removeAll) {
        if (state.isUnsettled()) {
            Assignment.Work work = new Assignment.Cleanup(removeAll);
            startMissing(TaskId.CLEANUP.stage(), () -> 1, execution -> new Decision.Launch(execution, work, null));
        }
    }

    private void forEachReport(BiConsumer<Execution, Report> record) {
        // Parents first. As an unsigned number, the finish task's stage comes last.
        List<Observation> inOrder = observations.stream()
                .sorted(Comparator.comparing(pod -> pod.execution().task().stage(), Integer::compareUnsigned))
                .toList();
        for (Observation observation : inOrder) {
            if (observation.state() instanceof Observation.Ended ended && state.awaits(observation.execution())) {
                record.accept(observation.execution(), ended.report());
            }
        }
    }

    private void startMissing(int id, IntSupplier tasks, Function<Execution, Decision.Launch> launch) {
        if (!state.stage(id).started()) {
            state.put(state.stage(id).start(tasks.getAsInt(), state.now()));
            if (id > 0) {
                StageLedger started = state.stage(id);
                state.note(
                        false,
                        "StageStarted",
                        "stage " + id + " (" + String.join(", ", started.steps()) + ") started, tasks: "
                                + started.output().tasks());
            }
        }
        StageLedger stage = state.stage(id);
        long free = job.maxRunningPods()
                - launches.size()
                - observations.stream()
                        .filter(pod -> pod.isLive() && state.awaits(pod.execution()))
                        .count();
        for (int task = 0; task < stage.output().tasks() && free > 0; task++) {
            Execution execution = stage.current(state.run(), task);
            if (stage.done().contains(task) || seen.contains(execution)) {
                continue;
            }
            // A task that waits for its retry keeps its place, or a sick cluster would fail every task once.
            free--;
            if (stage.retry(task).notBefore() > state.now()) {
                wakeAt = Math.min(wakeAt, stage.retry(task).notBefore());
            } else {
                launches.add(launch.apply(execution));
            }
        }
    }

    private Decision decision(int failedKept) {
        List<Execution> failed = observations.stream()
                .filter(pod ->
                        pod.state() instanceof Observation.Ended ended && ended.report() instanceof Report.Failed)
                .map(Observation::execution)
                .filter(execution -> execution.run() == state.run()
                        && execution.generation()
                                >= state.stage(execution.task().stage())
                                        .output()
                                        .base())
                .toList();
        List<Execution> kept = failed.subList(Math.max(0, failed.size() - failedKept), failed.size());
        List<Execution> removals = observations.stream()
                .map(Observation::execution)
                .filter(execution -> !state.awaits(execution) && !kept.contains(execution))
                .toList();
        return new Decision(
                state.ledger(),
                List.copyOf(launches),
                removals,
                state.transitions(),
                wakeAt == Long.MAX_VALUE ? null : Instant.ofEpochMilli(wakeAt));
    }
}
