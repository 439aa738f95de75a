package dev.dataflow.core.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Result;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A ledger while one decision is made, and the transitions that it goes through. */
final class RunState {
    private final Ledger before;
    private final Map<Integer, StageLedger> stages;
    private final List<Decision.Transition> transitions = new ArrayList<>();
    private final long now;
    private Ledger.Run run;
    private Ledger.Activity activity;
    private @Nullable Outline outline;
    private List<StageLedger> inherited;
    private @Nullable Failure setback;
    private boolean unsettled;
    private Ledger.@Nullable Ending ending;
    private StreamLedger stream;
    private long wakeAt = Long.MAX_VALUE;

    RunState(Ledger ledger, Instant now) {
        this.before = ledger;
        this.stages = new TreeMap<>(ledger.stages());
        this.now = now.toEpochMilli();
        this.run = ledger.run();
        this.activity = ledger.activity();
        this.outline = ledger.outline();
        this.inherited = ledger.inherited();
        this.setback = ledger.setback();
        this.unsettled = ledger.unsettled();
        this.ending = ledger.ending();
        this.stream = ledger.stream();
    }

    long now() {
        return now;
    }

    /** Whether a time has come. If not, the next decision is due no later than then. */
    boolean isDue(long time) {
        if (time > now) {
            wakeAt = Math.min(wakeAt, time);
        }
        return time <= now;
    }

    @Nullable
    Instant wakeAt() {
        return wakeAt == Long.MAX_VALUE ? null : Instant.ofEpochMilli(wakeAt);
    }

    int run() {
        return run.number();
    }

    void setRun(Ledger.Run changed) {
        run = changed;
    }

    /** A stage's entry. The run's own tasks get theirs when they start. */
    StageLedger stage(int id) {
        return requireNonNullElse(stages.get(id), StageLedger.pending(id, "", run(), List.of(), 1));
    }

    void put(StageLedger stage) {
        stages.put(stage.output().stage(), stage);
    }

    void reset(int id) {
        put(stage(id).reset(run()));
        if (id == TaskId.FINISH.stage()) {
            stream = stream.stopped(now);
        }
    }

    void changeRetry(TaskId task, UnaryOperator<StageLedger.Retry> change) {
        StageLedger stage = stage(task.stage());
        put(stage.withRetry(task.index(), change.apply(stage.retry(task.index()))));
    }

    StreamLedger stream() {
        return stream;
    }

    void setStream(StreamLedger changed) {
        stream = changed;
    }

    /** Leaves no stage for a later run to reuse. */
    void forgetStages() {
        inherited = List.of();
        List.copyOf(stages.keySet()).stream().filter(id -> id > 0).forEach(this::reset);
    }

    /** Whether its task is waiting for this attempt, which is so no earlier or superseded one. */
    boolean awaits(Execution execution) {
        return (execution.task().equals(TaskId.CLEANUP) ? unsettled : ending == null) && isCurrent(execution);
    }

    /** Whether it is the latest attempt at an unfinished task, even of a run that has ended. */
    boolean isCurrent(Execution execution) {
        TaskId task = execution.task();
        StageLedger stage = stage(task.stage());
        return stage.started()
                && task.index() < stage.output().tasks()
                && !stage.done().contains(task.index())
                && stage.current(task.index()).equals(execution.speculative() ? execution.twin() : execution);
    }

    /** Gives up an attempt through no fault of its own. Its pod is no longer awaited, and so is removed. */
    void waive(Execution execution) {
        put(stage(execution.task().stage()).waive(execution.task().index()));
    }

    /** The current attempts at the tasks that can publish, if they have had any. */
    Stream<Execution> startedPublishers() {
        return Stream.of(TaskId.PLAN, TaskId.FINISH)
                .map(task -> stage(task.stage()))
                .filter(stage -> (stage.started() || stage.output().base() > 0) && !stage.complete())
                .map(stage -> stage.current(0));
    }

    /** Takes the plan, and gives the stages that were inherited until now. */
    List<StageLedger> planned(Outline reported) {
        List<StageLedger> earlier = inherited;
        outline = reported;
        inherited = List.of();
        return earlier;
    }

    Ledger.Activity activity() {
        return activity;
    }

    void setSuspended(boolean suspended) {
        if (suspended != activity.suspended()) {
            activity = new Ledger.Activity(suspended, now);
            note(
                    false,
                    suspended ? "Suspended" : "Resumed",
                    "run " + run() + (suspended ? " is suspended" : " goes on"));
        }
    }

    void setBack(Failure failure) {
        setback = failure;
    }

    /** Asks for a cleanup task. */
    void unsettle() {
        unsettled = true;
        if (stage(TaskId.CLEANUP.stage()).started()) {
            reset(TaskId.CLEANUP.stage());
        }
    }

    /** A cleanup task has made sure of the run's end. */
    void settled() {
        unsettled = false;
        Failure failure = requireNonNull(ending).failure();
        if (failure != null) {
            fail(failure);
        }
    }

    void leaveUnsettled(Failure why) {
        unsettled = false;
        note(true, Decision.CLEANUP_FAILED, why.message());
        Failure failure = requireNonNull(ending).failure();
        Request doubt = ending.doubt();
        if (failure != null && doubt != null) {
            failInDoubt(
                    failure.withDetail(failure.detail()
                            + "; no cleanup pod could tell whether it has published, so rerun it to find out"),
                    doubt);
        }
    }

    void succeed(long badRows, List<Result> results) {
        ending = new Ledger.Ending(now, null, null, badRows, results);
        inherited = List.of();
    }

    void fail(Failure failure) {
        ending = new Ledger.Ending(now, failure, null, 0, List.of());
    }

    /** Fails a run that may have published. */
    void failInDoubt(Failure failure, Request asked) {
        ending = new Ledger.Ending(now, failure, asked, 0, List.of());
    }

    Request request() {
        return run.request();
    }

    /** Tells of the run's end, in the decision that makes it final. */
    void noteEnding() {
        if (ending != null && !unsettled && !before.atRest()) {
            Failure failure = ending.failure();
            note(
                    failure != null,
                    failure == null ? "Succeeded" : failure.code().reason(),
                    failure == null ? "run " + run() + " succeeded" : failure.message());
        }
    }

    boolean hasEnded() {
        return ending != null;
    }

    boolean isUnsettled() {
        return unsettled;
    }

    void note(boolean warning, String reason, String message) {
        transitions.add(new Decision.Transition(warning, reason, message));
    }

    List<Decision.Transition> transitions() {
        return List.copyOf(transitions);
    }

    Ledger ledger() {
        boolean ofRoom = setback != null && setback.code() == FailureCode.REGION_DOES_NOT_FIT;
        boolean retrying = stages.values().stream()
                .flatMap(stage -> stage.retries().values().stream())
                .anyMatch(retry -> (ofRoom ? retry.releases() : retry.failures() + retry.losses()) > 0);
        return new Ledger(
                Ledger.VERSION,
                run,
                activity,
                outline,
                Map.copyOf(stages),
                inherited,
                retrying ? setback : null,
                unsettled,
                ending,
                stream);
    }
}
