package dev.dataflow.core.schedule;

import static java.util.Objects.requireNonNull;

import dev.dataflow.core.CompiledPlan;
import dev.dataflow.core.check.OutlineCheck;
import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.executiongraph.Stage;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureClass;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.spec.Operation;
import java.util.List;

/** Enters the reports of ended attempts in the ledger. A report comes from a pod, and is checked before it counts. */
final class Recorder {
    /** After this many of a stage's tasks were lost one by one, the rest are not trusted either. */
    private static final int SINGLE_LOSSES = 3;

    /** The generation at which a stage's output is taken to be lost for a reason that recomputing does not cure. */
    private static final int LAST_GENERATION = 12;

    private final Job job;
    private final RunState state;

    Recorder(Job job, RunState state) {
        this.job = job;
        this.state = state;
    }

    void recordCleanup(Execution execution, Report report) {
        if (report instanceof Report.Published published && published.results() != null) {
            succeed(published);
        } else if (!(report instanceof Report.Cleaned)) {
            if (retry(execution, failureIn(report))) {
                return;
            }
            state.note(true, "CleanupFailed", failureIn(report).message());
        }
        state.settled();
    }

    void record(Execution execution, Report report, RunGraph graph) {
        TaskId task = execution.task();
        if (report instanceof Report.Committed committed && task.stage() > 0) {
            committed(task, committed.rows(), committed.bytes());
        } else if (report instanceof Report.Planned planned
                && task.equals(TaskId.PLAN)
                && OutlineCheck.fits(planned.outline(), graph.pipeline())) {
            planned(planned.outline(), graph);
        } else if (report instanceof Report.Published published && task.stage() <= 0 && published.results() != null) {
            published(task, published, graph.pipeline());
        } else {
            failed(execution, failureIn(report), graph);
        }
    }

    private static Failure failureIn(Report report) {
        return report instanceof Report.Failed failed && failed.failure() != null
                ? failed.failure()
                : Failure.of(
                        FailureCode.INTERNAL_ERROR,
                        "the runner's report does not fit its task; is its image of the operator's version?");
    }

    private void committed(TaskId task, long rows, long bytes) {
        StageLedger stage = state.stage(task.stage()).succeed(task.index(), rows, bytes, state.now());
        state.put(stage);
        if (stage.complete() && task.stage() > 0) {
            state.note(
                    false,
                    "StageSucceeded",
                    "stage " + task.stage() + " wrote " + stage.totals().rows() + " rows");
        }
    }

    private void planned(Outline outline, RunGraph graph) {
        CompiledPlan plan = graph.compile(outline);
        committed(TaskId.PLAN, 0, 0);
        state.planned(outline);
        for (Stage stage : plan.stages()) {
            state.put(StageLedger.pending(
                    stage.id(), stage.jobVertex().steps(), stage.jobVertex().parallelism()));
        }
        state.note(
                false,
                "Planned",
                "stages: " + plan.stages().size() + ", tasks: "
                        + plan.executionGraph().tasks());
    }

    private void published(TaskId task, Report.Published published, Pipeline pipeline) {
        if (task.equals(TaskId.PLAN)) {
            List<String> steps = pipeline.steps().stream()
                    .filter(step -> step.operation().role() != Operation.Role.EDGE)
                    .map(PipelineStep::name)
                    .toList();
            long start = requireNonNull(state.stage(task.stage()).totals().startTime());
            state.put(StageLedger.pending(1, steps, 1)
                    .start(1, start)
                    .succeed(0, published.rows(), published.bytes(), state.now()));
        }
        committed(task, 0, 0);
        succeed(published);
    }

    private void succeed(Report.Published published) {
        state.succeed(job.results().maxBytes() == 0 ? List.of() : published.results());
    }

    private void failed(Execution execution, Failure failure, RunGraph graph) {
        TaskId lost = failure.lost();
        if (!retry(execution, failure)) {
            String tries =
                    execution.attempt() == 1 ? "" : " (" + execution.task() + ", attempt " + execution.attempt() + ")";
            state.fail(failure.withDetail(failure.detail() + tries));
            if (execution.task().stage() <= 0 && failure.code().failureClass() != FailureClass.USER) {
                // It may have begun to publish, or its zombie may yet.
                state.unsettle();
            }
        } else if (lost != null
                && lost.stage() > 0
                && (lost.equals(execution.task())
                        || graph.parents(execution.task().stage()).contains(lost.stage()))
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
        StageLedger.Retry retry = RetryPolicy.after(stage.retry(task.index()), failureClass, state.now());
        state.put(stage.fail(task.index(), retry));
        boolean again = RetryPolicy.allows(retry, failureClass, job.spec().maxAttempts());
        if (again) {
            state.note(
                    true,
                    "Retrying",
                    "attempt " + execution.attempt() + " at " + task + " failed: " + failure.message());
        }
        return again;
    }

    /** No SQL is trusted to give the same rows twice, so all that was computed from the lost output goes with it. */
    private void recompute(TaskId lost, Failure failure, RunGraph graph) {
        StageLedger stage = state.stage(lost.stage());
        if (stage.output().newestGeneration() >= LAST_GENERATION) {
            state.fail(failure.withDetail(
                    failure.detail() + ", again and again; is something deleting files under .dataflow?"));
            return;
        }
        state.put(stage.output().raised().size() < SINGLE_LOSSES ? stage.lose(lost.index()) : stage.reset());
        graph.downstreamOf(lost.stage()).stream()
                .map(state::stage)
                .filter(StageLedger::started)
                .forEach(later -> state.put(later.reset()));
    }
}
