package dev.dataflow.core.schedule;

import static java.util.stream.Collectors.toSet;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.plan.Assignment;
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
import java.util.function.Predicate;

/** Decides what a job does next. */
public final class Scheduler {
    private static final int FAILED_PODS_KEPT = 3;

    private final Job job;
    private final RunState state;
    private final List<Observation> observations;
    private final List<Decision.Launch> launches = new ArrayList<>();
    private final Set<Execution> seen;

    private Scheduler(Job job, Ledger ledger, List<Observation> observations, Instant now) {
        this.job = job;
        this.state = new RunState(ledger, now);
        this.observations = observations;
        this.seen = observations.stream()
                .filter(pod -> !(pod.state() instanceof Observation.Refused))
                .map(Observation::execution)
                .collect(toSet());
    }

    /**
     * Records what has ended, and starts the tasks that are missing. An attempt that was started but is not seen is
     * simply started again under the same name, which the caller must tolerate.
     *
     * @param observations the job's attempts that exist, of any run, oldest first
     */
    public static Decision decide(Job job, Ledger ledger, List<Observation> observations, Instant now) {
        Scheduler scheduler = new Scheduler(job, ledger, observations, now);
        RunState state = scheduler.state;
        scheduler.recordCleanup();
        if (!state.hasEnded()) {
            scheduler.advance(ledger);
        }
        if (state.isUnsettled()) {
            scheduler.startCleanup(new Assignment.Cleanup(false, state.ledger().runsToKeep(), List.of()));
        }
        state.noteEnding();
        return scheduler.decision(FAILED_PODS_KEPT);
    }

    /** Removes a deleted job's attempts and, once they are gone, runs its cleanup task, until the ledger is at rest. */
    public static Decision cleanUp(
            Job job, Ledger ledger, List<Observation> observations, Assignment.Cleanup work, Instant now) {
        Scheduler scheduler = new Scheduler(job, ledger, observations, now);
        scheduler.recordCleanup();
        if (scheduler.state.isUnsettled()
                && observations.stream()
                        .allMatch(pod -> pod.execution().run() == ledger.run().number())) {
            scheduler.startCleanup(work);
        }
        return scheduler.decision(0);
    }

    private void advance(Ledger ledger) {
        RunGraph graph;
        try {
            graph = new RunGraph(job, ledger);
        } catch (DataflowException invalid) {
            state.fail(invalid.failure());
            return;
        }
        Recorder recorder = new Recorder(job, state, observations);
        forEachReport((pod, report) -> {
            // What a task with a head start reports keeps until its parents' reports are in.
            if (graph.parentsAreDone(pod.execution().task().stage(), state)) {
                recorder.record(pod, report, graph);
            }
        });
        if (state.hasEnded()) {
            return;
        }
        // Publishing that may have begun is completed.
        int finish = TaskId.FINISH.stage();
        state.setSuspended(
                job.spec().suspends() && !(state.stage(finish).started() && graph.parentsAreDone(finish, state)));
        if (state.activity().suspended()) {
            waive(Observation::isLive);
            return;
        }
        waiveOutdated();
        TimeLimits.deadline(job.spec(), state)
                .or(() -> TimeLimits.start(job.spec(), observations, state))
                .ifPresent(recorder::failRun);
        if (!state.hasEnded()) {
            startTasks(graph);
        }
    }

    private void startTasks(RunGraph graph) {
        HeadStart headStart = new HeadStart(graph, state, observations);
        List<Integer> startable = new ArrayList<>(graph.runnable(state));
        for (int stage : graph.blocked(state)) {
            if (!headStart.isFed(stage) && state.stage(stage).started()) {
                // It gives way. In a new generation, its pods are no longer awaited, and are removed.
                state.reset(stage);
            } else if (job.headStart() && headStart.isFed(stage) && headStart.mayStart(stage)) {
                startable.add(stage);
            }
        }
        Locality locality = new Locality(state, observations);
        for (int stage : startable) {
            startMissing(
                    stage, () -> graph.tasks(stage, state), execution -> graph.launch(execution, state, locality::of));
        }
        if (Boolean.TRUE.equals(job.spec().speculation())) {
            Stragglers.among(observations, graph, state).stream()
                    .filter(slow -> !seen.contains(slow.execution().twin()))
                    .limit(Math.max(0, freePods()))
                    .forEach(slow -> launches.add(graph.launch(
                            slow.execution().twin(),
                            state,
                            work -> slow.node() == null ? null : new Decision.NodeHint(slow.node(), false))));
        }
    }

    /** Lets an edit of the runner's settings reach the pods that cannot start with the old ones. */
    private void waiveOutdated() {
        waive(pod ->
                pod.state() instanceof Observation.Waiting waiting && waiting.outdated() && waiting.obstacle() != null);
    }

    private void waive(Predicate<Observation> wanted) {
        for (Observation pod : observations) {
            if (wanted.test(pod)
                    && state.awaits(pod.execution())
                    && !pod.execution().speculative()) {
                state.waive(pod.execution());
            }
        }
    }

    private void recordCleanup() {
        if (state.isUnsettled()) {
            // An unsettled run has ended, so its cleanup is the only task that is awaited.
            Recorder recorder = new Recorder(job, state, observations);
            forEachReport((pod, report) -> recorder.recordCleanup(pod.execution(), report));
            waiveOutdated();
            TimeLimits.start(job.spec(), observations, state).ifPresent(state::leaveUnsettled);
        }
    }

    private void startCleanup(Assignment.Cleanup work) {
        startMissing(TaskId.CLEANUP.stage(), () -> 1, execution -> new Decision.Launch(execution, work, null, 0, null));
    }

    private void forEachReport(BiConsumer<Observation, Report> record) {
        // Parents first. As an unsigned number, the finish task's stage comes last.
        List<Observation> inOrder = observations.stream()
                .sorted(Comparator.comparing(pod -> pod.execution().task().stage(), Integer::compareUnsigned))
                .toList();
        for (Observation pod : inOrder) {
            // A speculative attempt can only help. Whatever made it fail, the other attempt will meet too, or not.
            boolean counts = !(pod.execution().speculative() && pod.hasFailed());
            if (pod.state() instanceof Observation.Ended ended && counts && state.awaits(pod.execution())) {
                record.accept(pod, ended.report());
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
        long free = freePods();
        for (int task = 0; task < stage.output().tasks() && free > 0; task++) {
            Execution execution = stage.current(task);
            if (!stage.done().contains(task) && !seen.contains(execution)) {
                // A task that waits for its retry keeps its place, or a sick cluster would fail every task once.
                free--;
                if (state.isDue(stage.retry(task).notBefore())) {
                    launches.add(launch.apply(execution));
                }
            }
        }
    }

    private long freePods() {
        return job.maxRunningPods()
                - launches.size()
                - observations.stream()
                        .filter(pod -> pod.isLive() && state.awaits(pod.execution()))
                        .count();
    }

    private Decision decision(int failedKept) {
        List<Execution> failed = observations.stream()
                .filter(pod -> pod.hasFailed() && pod.state() instanceof Observation.Ended ended && ended.idle())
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
                .filter(execution -> seen.contains(execution) && !state.awaits(execution) && !kept.contains(execution))
                .toList();
        return new Decision(state.ledger(), List.copyOf(launches), removals, state.transitions(), state.wakeAt());
    }
}
