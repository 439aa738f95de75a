package dev.dataflow.core.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Result;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A ledger while one decision is made, and the transitions that it goes through. */
final class RunState {
    private final Ledger before;
    private final Map<Integer, StageLedger> stages;
    private final List<Decision.Transition> transitions = new ArrayList<>();
    private final long now;
    private @Nullable Outline outline;
    private boolean unsettled;
    private Ledger.@Nullable Ending ending;

    RunState(Ledger ledger, Instant now) {
        this.before = ledger;
        this.stages = new TreeMap<>(ledger.stages());
        this.now = now.toEpochMilli();
        this.outline = ledger.outline();
        this.unsettled = ledger.unsettled();
        this.ending = ledger.ending();
    }

    long now() {
        return now;
    }

    int run() {
        return before.run().number();
    }

    /** A stage's entry. The run's own tasks get theirs when they start. */
    StageLedger stage(int id) {
        return requireNonNullElse(stages.get(id), StageLedger.pending(id, List.of(), 1));
    }

    void put(StageLedger stage) {
        stages.put(stage.output().stage(), stage);
    }

    /** Whether this is the attempt that its task is waiting for, and not an earlier or a superseded one. */
    boolean awaits(Execution execution) {
        TaskId task = execution.task();
        StageLedger stage = stage(task.stage());
        return (task.equals(TaskId.CLEANUP) ? unsettled : ending == null)
                && stage.started()
                && task.index() < stage.output().tasks()
                && !stage.done().contains(task.index())
                && stage.current(run(), task.index()).equals(execution);
    }

    void planned(Outline reported) {
        outline = reported;
    }

    /** Asks for a cleanup task. */
    void unsettle() {
        unsettled = true;
    }

    void settled() {
        unsettled = false;
    }

    void succeed(List<Result> results) {
        ending = new Ledger.Ending(now, null, results);
    }

    void fail(Failure failure) {
        ending = new Ledger.Ending(now, failure, List.of());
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
        return new Ledger(Ledger.VERSION, before.run(), outline, Map.copyOf(stages), unsettled, ending);
    }
}
