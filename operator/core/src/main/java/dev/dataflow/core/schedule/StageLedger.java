package dev.dataflow.core.schedule;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Report;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of one stage.
 *
 * @param output its number of tasks and their generations
 * @param retries the tasks that have had an attempt end, and have not yet succeeded
 * @param nodes where some of its tasks have run
 */
public record StageLedger(
        List<String> steps,
        StageOutput output,
        TaskSet done,
        Map<Integer, Retry> retries,
        Map<String, TaskSet> nodes,
        Totals totals) {
    /** Beyond these, no node holds enough of a stage's output to be worth going to, or remembering. */
    private static final int MAX_PLACED_TASKS = 256;

    private static final int MAX_NODES = 8;

    /**
     * A task's ended attempts in its current generation.
     *
     * @param attempts all of them, also those that were ended through no fault, as by a suspension
     * @param losses those of the infrastructure and of its input, which have their own budget
     * @param doublings the failures for want of memory
     * @param notBefore when the next attempt may start
     */
    public record Retry(int attempts, int failures, int losses, int doublings, long notBefore) {
        static final Retry NONE = new Retry(0, 0, 0, 0, 0);
    }

    /**
     * What the status shows.
     *
     * @param busyMillis how long its finished tasks took together
     */
    public record Totals(
            long rows,
            long bytes,
            long busyMillis,
            int failedAttempts,
            @Nullable Long startTime,
            @Nullable Long endTime) {}

    static StageLedger pending(int id, String key, int run, List<String> steps, int tasks) {
        return new StageLedger(
                steps,
                new StageOutput(id, key, run, tasks, 0, Map.of(), false),
                TaskSet.EMPTY,
                Map.of(),
                Map.of(),
                new Totals(0, 0, 0, 0, null, null));
    }

    public boolean complete() {
        return done.size() == output.tasks();
    }

    public boolean started() {
        return totals.startTime() != null;
    }

    /** The output as a task that starts now is told of it. */
    StageOutput outputForReader() {
        return new StageOutput(
                output.stage(),
                output.key(),
                output.run(),
                output.tasks(),
                output.base(),
                output.raised(),
                !complete());
    }

    Retry retry(int task) {
        return retries.getOrDefault(task, Retry.NONE);
    }

    /** The attempt at a task that counts now. */
    Execution current(int task) {
        return new Execution(
                output.run(),
                new TaskId(output.stage(), task),
                output.generation(task),
                retry(task).attempts() + 1,
                false);
    }

    /** This finished stage in the place of one of a later run. */
    StageLedger reusedAs(StageLedger later) {
        return new StageLedger(
                later.steps,
                new StageOutput(
                        later.output.stage(),
                        output.key(),
                        output.run(),
                        output.tasks(),
                        output.base(),
                        output.raised(),
                        false),
                done,
                Map.of(),
                nodes,
                totals);
    }

    StageLedger start(int tasks, long now) {
        return new StageLedger(
                steps,
                withGenerations(output.run(), tasks, output.base(), output.raised()),
                done,
                retries,
                nodes,
                new Totals(0, 0, 0, totals.failedAttempts(), now, null));
    }

    StageLedger succeed(int task, Report.Committed wrote, long millis, long now) {
        TaskSet nowDone = done.with(task, true);
        // A task that is computed again was counted the first time.
        int weight = output.raised().containsKey(task) ? 0 : 1;
        return new StageLedger(
                steps,
                output,
                nowDone,
                withRetry(task, null),
                nodes,
                new Totals(
                        totals.rows() + weight * wrote.rows(),
                        totals.bytes() + weight * wrote.bytes(),
                        totals.busyMillis() + weight * millis,
                        totals.failedAttempts(),
                        totals.startTime(),
                        nowDone.size() == output.tasks() ? now : null));
    }

    StageLedger ranOn(int task, @Nullable String node) {
        if (node == null
                || output.tasks() > MAX_PLACED_TASKS
                || (nodes.size() >= MAX_NODES && !nodes.containsKey(node))) {
            return this;
        }
        Map<String, TaskSet> more = new TreeMap<>(nodes);
        more.put(node, more.getOrDefault(node, TaskSet.EMPTY).with(task, true));
        return new StageLedger(steps, output, done, retries, more, totals);
    }

    StageLedger fail(int task, Retry retry) {
        return new StageLedger(
                steps, output, done, withRetry(task, retry), nodes, unfinished(totals.failedAttempts() + 1));
    }

    /** Moves on to a task's next attempt, at no cost to its budget. */
    StageLedger waive(int task) {
        Retry before = retry(task);
        Retry next = new Retry(before.attempts() + 1, before.failures(), before.losses(), before.doublings(), 0);
        return new StageLedger(steps, output, done, withRetry(task, next), nodes, totals);
    }

    /** Forgets one task's output, and gives it a generation that no task of the stage has had. */
    StageLedger lose(int task) {
        Map<Integer, Integer> raised = new TreeMap<>(output.raised());
        raised.put(task, output.newestGeneration() + 1);
        return new StageLedger(
                steps,
                withGenerations(output.run(), output.tasks(), output.base(), raised),
                done.with(task, false),
                retries,
                nodes,
                unfinished(totals.failedAttempts()));
    }

    /** Forgets all output, so that the stage starts again in a new generation, as part of this run. */
    StageLedger reset(int run) {
        return new StageLedger(
                steps,
                withGenerations(run, output.tasks(), output.newestGeneration() + 1, Map.of()),
                TaskSet.EMPTY,
                Map.of(),
                Map.of(),
                new Totals(0, 0, 0, totals.failedAttempts(), null, null));
    }

    private StageOutput withGenerations(int run, int tasks, int base, Map<Integer, Integer> raised) {
        return new StageOutput(output.stage(), output.key(), run, tasks, base, raised, false);
    }

    private Totals unfinished(int failedAttempts) {
        return new Totals(totals.rows(), totals.bytes(), totals.busyMillis(), failedAttempts, totals.startTime(), null);
    }

    private Map<Integer, Retry> withRetry(int task, @Nullable Retry retry) {
        Map<Integer, Retry> changed = new TreeMap<>(retries);
        changed.compute(task, (index, old) -> retry);
        return changed;
    }
}
