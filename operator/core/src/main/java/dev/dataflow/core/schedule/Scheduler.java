package dev.dataflow.core.schedule;

import static java.util.stream.Collectors.toSet;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.executiongraph.RegionGroup;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Report;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Decides what a job does next. */
public final class Scheduler {
    private static final int FAILED_PODS_KEPT = 3;

    private final Job job;
    private final RunState state;
    private final List<Observation> observations;
    private final Set<Execution> seen;
    private final Starter starter;
    private final Drain drain;

    private Scheduler(Job job, Ledger ledger, List<Observation> observations, Instant now) {
        this.job = job;
        this.state = new RunState(ledger, now);
        this.observations = observations;
        this.seen = observations.stream()
                .filter(pod -> !(pod.state() instanceof Observation.Refused))
                .map(Observation::execution)
                .collect(toSet());
        this.starter = new Starter(job, state, observations, seen);
        this.drain = new Drain(state, observations);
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
        if (scheduler.drains(ledger)) {
            return new Decision(
                    state.ledger(),
                    List.of(),
                    List.of(),
                    scheduler.drain.coordinator(),
                    state.transitions(),
                    state.wakeAt());
        }
        scheduler.recordCleanup();
        if (!state.hasEnded()) {
            scheduler.advance(ledger);
        }
        if (state.isUnsettled()) {
            scheduler.starter.startCleanup(new Assignment.Cleanup(
                    Assignment.Cleanup.Scope.RUNS, state.ledger().runsToKeep(), List.of()));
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
            scheduler.starter.startCleanup(work);
        }
        return scheduler.decision(0);
    }

    /** Whether a stream is taking its last checkpoint, during which nothing else happens. */
    private boolean drains(Ledger ledger) {
        if (state.hasEnded()
                ? ledger.isAborted() && ledger.unsettled()
                : job.spec().suspends() || streamIsOutdated()) {
            drain.begin();
        }
        if (drain.goesOn()) {
            return true;
        }
        if (drain.hasBegun() && state.hasEnded()) {
            state.reset(TaskId.FINISH.stage());
        }
        return false;
    }

    private boolean streamIsOutdated() {
        String settings = state.stream().settings();
        return settings != null && !settings.equals(job.streamSettings());
    }

    private void advance(Ledger ledger) {
        RunGraph graph;
        try {
            graph = new RunGraph(job, ledger);
        } catch (DataflowException invalid) {
            state.fail(invalid.failure());
            return;
        }
        if ((drain.hasBegun() || streamIsOutdated()) && drain.wasUneventful()) {
            graph.regionOf(TaskId.FINISH).restart(state);
        }
        Recorder recorder = new Recorder(job, state, observations);
        RegionWatch regions = new RegionWatch(job, graph, state, observations);
        record(graph, recorder, regions);
        if (state.hasEnded()) {
            return;
        }
        // Publishing that may have begun is completed. A stream's is when it goes on.
        int finish = TaskId.FINISH.stage();
        boolean publishing =
                !job.spec().streams() && state.stage(finish).started() && graph.parentsAreDone(finish, state);
        state.setSuspended(job.spec().suspends() && !publishing);
        waive(state.activity().suspended() ? Observation::isLive : Scheduler::isOutdated, graph::regionOf);
        if (state.activity().suspended()) {
            return;
        }
        regions.review();
        TimeLimits.deadline(job.spec(), state)
                .or(() -> TimeLimits.start(job.spec(), observations, state))
                .or(regions::tooLarge)
                .ifPresent(recorder::failRun);
        if (!state.hasEnded()) {
            starter.startTasks(graph, regions.underWay());
        }
    }

    private void record(RunGraph graph, Recorder recorder, RegionWatch regions) {
        forEachReport((pod, report) -> {
            // What a task with a head start reports keeps until its parents' reports are in.
            if (graph.parentsAreDone(pod.execution().task().stage(), state)) {
                recorder.record(pod, report, graph);
            }
        });
        for (Execution gone : regions.vanished()) {
            if (state.awaits(gone)) {
                recorder.failed(gone, Failure.of(FailureCode.POD_LOST, "its pod is gone"), graph);
            }
        }
    }

    /** An edit of the runner's settings must reach the pods that cannot start with the old ones. */
    private static boolean isOutdated(Observation pod) {
        return pod.state() instanceof Observation.Waiting waiting && waiting.outdated() && waiting.obstacle() != null;
    }

    private void waive(Predicate<Observation> wanted, Function<TaskId, Region> regionOf) {
        for (Observation pod : observations) {
            if (wanted.test(pod)
                    && state.awaits(pod.execution())
                    && !pod.execution().speculative()) {
                Region region = regionOf.apply(pod.execution().task());
                if (region.group().isPipelined()) {
                    region.restart(state);
                } else {
                    state.waive(pod.execution());
                }
            }
        }
    }

    private void recordCleanup() {
        if (state.isUnsettled()) {
            // An unsettled run has ended, so its cleanup is the only task that is awaited.
            Recorder recorder = new Recorder(job, state, observations);
            forEachReport((pod, report) -> recorder.recordCleanup(pod.execution(), report));
            waive(Scheduler::isOutdated, task -> Region.of(task, RegionGroup.alone(task.stage())));
            TimeLimits.start(job.spec(), observations, state).ifPresent(state::leaveUnsettled);
        }
    }

    private void forEachReport(BiConsumer<Observation, Report> record) {
        // Successes first, and among them parents: as an unsigned number, the finish task's stage comes last. Only a
        // region's first failure counts, so the one that says most comes before those that it may have caused.
        List<Observation> inOrder = observations.stream()
                .sorted(Comparator.comparing(Observation::hasFailed)
                        .thenComparing(Observation::wasLost)
                        .thenComparing(pod -> pod.hasFailed() && !Recorder.hasRefusedJob(pod))
                        .thenComparing(pod -> pod.execution().task().stage(), Integer::compareUnsigned))
                .toList();
        for (Observation pod : inOrder) {
            // A speculative attempt can only help. Whatever made it fail, the other attempt will meet too, or not.
            boolean counts = !(pod.execution().speculative() && pod.hasFailed());
            if (pod.state() instanceof Observation.Ended ended && counts && state.awaits(pod.execution())) {
                record.accept(pod, ended.report());
            }
        }
    }

    private Decision decision(int failedKept) {
        List<Execution> failed = observations.stream()
                .filter(pod -> pod.hasFailed() && pod.isIdle())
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
        return new Decision(state.ledger(), starter.launches(), removals, null, state.transitions(), state.wakeAt());
    }
}
