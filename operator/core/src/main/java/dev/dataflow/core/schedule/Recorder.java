package dev.dataflow.core.schedule;

import static java.util.Objects.requireNonNull;

import dev.dataflow.core.CompiledPlan;
import dev.dataflow.core.check.ReportCheck;
import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureClass;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.spec.Operation;
import java.util.List;
import java.util.function.Predicate;

/** Enters the reports of ended attempts in the ledger. A report comes from a pod, and is checked before it counts. */
final class Recorder {
    /** After this many of a stage's tasks were lost one by one, the rest are not trusted either. */
    private static final int SINGLE_LOSSES = 3;

    /** After this many, a stage's output is taken to be lost for a reason that recomputing does not cure. */
    private static final int RECOMPUTATIONS = 12;

    private final Job job;
    private final RunState state;
    private final List<Observation> observations;

    Recorder(Job job, RunState state, List<Observation> observations) {
        this.job = job;
        this.state = state;
        this.observations = observations;
    }

    void recordCleanup(Execution execution, Report report) {
        if (report instanceof Report.Published published && ReportCheck.fits(published, job.results())) {
            succeed(published);
            state.settled();
        } else if (report instanceof Report.Cleaned) {
            state.settled();
        } else if (!retry(execution, failureIn(report))) {
            state.leaveUnsettled(failureIn(report));
        }
    }

    void record(Observation pod, Report report, RunGraph graph) {
        TaskId task = pod.execution().task();
        if (report instanceof Report.Committed committed && task.stage() > 0 && ReportCheck.fits(committed)) {
            committed(pod, committed, graph);
        } else if (report instanceof Report.Planned planned
                && task.equals(TaskId.PLAN)
                && ReportCheck.fits(planned, graph.pipeline())) {
            complete(task);
            planned(planned, graph);
        } else if (report instanceof Report.Published published
                && task.stage() <= 0
                && ReportCheck.fits(published, job.results())) {
            published(task, published, graph);
        } else {
            failed(pod.execution(), failureIn(report), graph);
        }
    }

    /** Fails the run. If a publisher of it may be running, a cleanup task makes sure that it never publishes. */
    void failRun(Failure failure) {
        List<Execution> suspects = state.startedPublishers()
                .filter(publisher -> !isFirstAnd(publisher, Recorder::hasRefusedJob))
                .toList();
        if (suspects.isEmpty()) {
            state.fail(failure);
        } else {
            state.failInDoubt(failure, state.request());
        }
        // What keeps a publisher from starting would keep a cleanup too, and the failure would be long in showing.
        if (failure.code() == FailureCode.VOLUME_UNUSABLE
                || !suspects.stream().allMatch(publisher -> isFirstAnd(publisher, Recorder::cannotStart))) {
            state.unsettle();
        }
    }

    /** Whether a task has had only this attempt, of which something is seen to hold. */
    private boolean isFirstAnd(Execution attempt, Predicate<Observation> holds) {
        return attempt.attempt() == 1
                && attempt.generation() == 0
                && observations.stream()
                        .filter(pod -> pod.execution().equals(attempt))
                        .anyMatch(holds);
    }

    static boolean hasRefusedJob(Observation pod) {
        return pod.state() instanceof Observation.Ended ended
                && failureIn(ended.report()).code().failureClass() == FailureClass.USER;
    }

    /** A pod that is merely not seen to run may have started, or be on a lost node. */
    private static boolean cannotStart(Observation pod) {
        return pod.obstacle().isPresent();
    }

    private static Failure failureIn(Report report) {
        // Only the operator aborts runs. It would start the next at once, and so on without end.
        return report instanceof Report.Failed failed
                        && failed.failure() != null
                        && failed.failure().code() != FailureCode.RUN_ABORTED
                ? failed.failure()
                : Failure.of(
                        FailureCode.INTERNAL_ERROR,
                        "the runner's report does not fit its task; is its image of the operator's version?");
    }

    private void committed(Observation pod, Report.Committed wrote, RunGraph graph) {
        TaskId task = pod.execution().task();
        long millis = Math.max(0, state.now() - graph.workingSince(pod, state));
        StageLedger stage = state.stage(task.stage())
                .succeed(task.index(), wrote, millis, state.now())
                .ranOn(task.index(), pod.node());
        state.put(stage);
        Region region = graph.regionOf(task);
        if (region.unfinished(state).isEmpty()) {
            region.tasks(state).forEach(this::forgetRetries);
        }
        if (stage.complete()) {
            state.note(
                    false,
                    "StageSucceeded",
                    "stage " + task.stage() + " wrote " + stage.totals().rows() + " rows");
        }
    }

    private void complete(TaskId task) {
        state.put(state.stage(task.stage()).succeed(task.index(), new Report.Committed(0, 0), 0, state.now()));
        forgetRetries(task);
    }

    private void forgetRetries(TaskId task) {
        state.changeRetry(task, spent -> StageLedger.Retry.NONE);
    }

    private void planned(Report.Planned planned, RunGraph graph) {
        CompiledPlan plan = graph.compile(planned.outline());
        List<StageLedger> stages =
                StageReuse.stages(plan, planned.keys(), state.run(), state.planned(planned.outline()));
        stages.forEach(state::put);
        long reused = stages.stream().filter(StageLedger::complete).count();
        state.note(
                false,
                "Planned",
                "stages: " + stages.size() + ", tasks: " + plan.executionGraph().tasks()
                        + (reused == 0 ? "" : ", reused stages: " + reused));
    }

    private void published(TaskId task, Report.Published published, RunGraph graph) {
        if (task.equals(TaskId.PLAN)) {
            List<String> steps = graph.pipeline().steps().stream()
                    .filter(step -> step.operation().role() != Operation.Role.EDGE)
                    .map(PipelineStep::name)
                    .toList();
            long start = requireNonNull(state.stage(task.stage()).totals().startTime());
            state.put(StageLedger.pending(1, "", state.run(), steps, 1)
                    .start(1, start)
                    .succeed(0, new Report.Committed(published.rows(), published.bytes()), 0, state.now()));
        }
        // A stream's tasks have done their work when its coordinator says so.
        graph.regionOf(task).unfinished(state).forEach(execution -> complete(execution.task()));
        succeed(published);
    }

    private void succeed(Report.Published published) {
        state.succeed(published.badRows(), job.results().maxBytes() == 0 ? List.of() : published.results());
    }

    void failed(Execution execution, Failure failure, RunGraph graph) {
        TaskId task = execution.task();
        if (!retry(execution, failure)) {
            String tries = execution.attempt() == 1 ? "" : " (" + task + ", attempt " + execution.attempt() + ")";
            failRun(failure.withDetail(failure.detail() + tries));
            return;
        }
        Region region = graph.regionOf(task);
        if (region.group().isStream()) {
            state.setStream(state.stream().failed());
        }
        if (region.group().isPipelined()) {
            region.restart(state);
        }
        TaskId lost = failure.lost();
        if (lost != null
                && lost.stage() > 0
                && ((lost.equals(task) && !region.group().isPipelined())
                        || graph.parents(task.stage()).contains(lost.stage()))
                && lost.index() >= 0
                && lost.index() < state.stage(lost.stage()).output().tasks()) {
            recompute(lost, failure, graph);
        }
    }

    /** Counts a failure, and says whether the task gets another attempt. */
    private boolean retry(Execution execution, Failure failure) {
        TaskId task = execution.task();
        FailureClass failureClass = failure.code().failureClass();
        StageLedger stage = state.stage(task.stage());
        StageLedger.Retry before = stage.retry(task.index());
        StageLedger.Retry retry = RetryPolicy.after(before, failureClass, state.now());
        boolean again = RetryPolicy.allows(retry, failureClass, job.spec().maxAttempts());
        state.put(stage.fail(task.index(), again ? retry : before));
        if (again) {
            String attempt = "attempt " + execution.attempt() + " at " + task + " failed";
            state.setBack(Failure.of(failure.code(), attempt + ", and is tried again: " + failure.message()));
            state.note(true, "Retrying", attempt + ": " + failure.message());
        }
        return again;
    }

    /** No SQL is trusted to give the same rows twice, so all that was computed from the lost output goes with it. */
    private void recompute(TaskId lost, Failure failure, RunGraph graph) {
        StageLedger stage = state.stage(lost.stage());
        if (stage.history().recomputations() >= RECOMPUTATIONS) {
            failRun(failure.withDetail(
                    failure.detail() + ", again and again; is something deleting files under .dataflow?"));
            return;
        }
        state.put(stage.foundLost());
        Region region = graph.regionOf(lost);
        if (stage.history().counted().size() < SINGLE_LOSSES && stage.output().run() == state.run()) {
            region.restart(state);
        } else {
            region.group().stages().forEach(state::reset);
        }
        graph.downstreamOf(lost.stage()).stream()
                .filter(later -> state.stage(later).started())
                .forEach(state::reset);
    }
}
