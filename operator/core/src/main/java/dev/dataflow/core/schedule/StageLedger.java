package dev.dataflow.core.schedule;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.model.plan.TaskId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of one stage.
 *
 * @param output its number of tasks and their generations
 * @param retries the tasks that have failed and not yet succeeded
 */
public record StageLedger(
        List<String> steps, StageOutput output, TaskSet done, Map<Integer, Retry> retries, Totals totals) {

    /**
     * A task's failures in its current generation.
     *
     * @param losses those of the infrastructure, which have their own budget
     * @param notBefore when the next attempt may start
     */
    public record Retry(int failures, int losses, long notBefore) {
        static final Retry NONE = new Retry(0, 0, 0);
    }

    /** What the status shows. */
    public record Totals(
            long rows,
            long bytes,
            int failedAttempts,
            @Nullable Long startTime,
            @Nullable Long endTime) {}

    static StageLedger pending(int id, List<String> steps, int tasks) {
        return new StageLedger(
                steps,
                new StageOutput(id, tasks, 0, Map.of()),
                TaskSet.EMPTY,
                Map.of(),
                new Totals(0, 0, 0, null, null));
    }

    public boolean complete() {
        return done.size() == output.tasks();
    }

    public boolean started() {
        return totals.startTime() != null;
    }

    /** The output as a task that starts now is told of it. */
    StageOutput outputForReader() {
        return new StageOutput(output.stage(), output.tasks(), output.base(), output.raised(), !complete());
    }

    Retry retry(int task) {
        return retries.getOrDefault(task, Retry.NONE);
    }

    /** The one attempt at a task that counts now. */
    Execution current(int run, int task) {
        Retry retry = retry(task);
        return new Execution(
                run, new TaskId(output.stage(), task), output.generation(task), retry.failures() + retry.losses() + 1);
    }

    StageLedger start(int tasks, long now) {
        return new StageLedger(
                steps,
                new StageOutput(output.stage(), tasks, output.base(), output.raised()),
                done,
                retries,
                new Totals(0, 0, totals.failedAttempts(), now, null));
    }

    StageLedger succeed(int task, long rows, long bytes, long now) {
        TaskSet nowDone = done.with(task, true);
        // A task that is computed again was counted the first time.
        int weight = output.raised().containsKey(task) ? 0 : 1;
        return new StageLedger(
                steps,
                output,
                nowDone,
                withRetry(task, null),
                new Totals(
                        totals.rows() + weight * rows,
                        totals.bytes() + weight * bytes,
                        totals.failedAttempts(),
                        totals.startTime(),
                        nowDone.size() == output.tasks() ? now : null));
    }

    StageLedger fail(int task, Retry retry) {
        return new StageLedger(
                steps,
                output,
                done,
                withRetry(task, retry),
                new Totals(totals.rows(), totals.bytes(), totals.failedAttempts() + 1, totals.startTime(), null));
    }

    /** Forgets one task's output, and gives it a generation that no task of the stage has had. */
    StageLedger lose(int task) {
        Map<Integer, Integer> raised = new TreeMap<>(output.raised());
        raised.put(task, output.newestGeneration() + 1);
        return new StageLedger(
                steps,
                new StageOutput(output.stage(), output.tasks(), output.base(), raised),
                done.with(task, false),
                retries,
                new Totals(totals.rows(), totals.bytes(), totals.failedAttempts(), totals.startTime(), null));
    }

    /** Forgets all output, so that the stage starts again in a new generation. */
    StageLedger reset() {
        return new StageLedger(
                steps,
                new StageOutput(output.stage(), output.tasks(), output.newestGeneration() + 1, Map.of()),
                TaskSet.EMPTY,
                Map.of(),
                new Totals(0, 0, totals.failedAttempts(), null, null));
    }

    private Map<Integer, Retry> withRetry(int task, @Nullable Retry retry) {
        Map<Integer, Retry> changed = new TreeMap<>(retries);
        changed.compute(task, (index, old) -> retry);
        return changed;
    }
}
