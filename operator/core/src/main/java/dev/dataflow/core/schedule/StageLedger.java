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
 * @param retries the tasks that have had an attempt end, and whose region has not yet succeeded
 * @param nodes where some of its tasks have run
 */
public record StageLedger(
        List<String> steps,
        StageOutput output,
        TaskSet done,
        Map<Integer, Retry> retries,
        Map<String, TaskSet> nodes,
        Totals totals,
        History history) {
    /** Beyond these, no node holds enough of a stage's output to be worth going to, or remembering. */
    private static final int MAX_PLACED_TASKS = 256;

    private static final int MAX_NODES = 8;

    /**
     * A task's ended attempts, also in the generations before its region's restarts.
     *
     * @param attempts all of them, also those that were ended through no fault, as by a suspension
     * @param losses those of the infrastructure and of its input, which have their own budget
     * @param doublings the failures for want of memory
     * @param releases for the first task of a region, how often in a row that has found too little room
     * @param notBefore when the next attempt may start
     */
    public record Retry(int attempts, int failures, int losses, int doublings, int releases, long notBefore) {
        static final Retry NONE = new Retry(0, 0, 0, 0, 0, 0);

        Retry admitted() {
            return new Retry(attempts, failures, losses, doublings, 0, notBefore);
        }
    }

    /**
     * What has become of its tasks.
     *
     * @param running those of pipelined regions whose pods have been seen to run, in their current generations
     * @param counted those whose output is in the totals, though it has been given up since
     * @param recomputations how often its output was found lost
     */
    public record History(TaskSet running, TaskSet counted, int recomputations) {
        static final History NONE = new History(TaskSet.EMPTY, TaskSet.EMPTY, 0);

        private History cleared() {
            return new History(TaskSet.EMPTY, TaskSet.EMPTY, recomputations);
        }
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
                new Totals(0, 0, 0, 0, null, null),
                History.NONE);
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
    public Execution current(int task) {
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
                totals,
                History.NONE);
    }

    StageLedger start(int tasks, long now) {
        return new StageLedger(
                steps,
                withGenerations(output.run(), tasks, output.base(), output.raised()),
                done,
                retries,
                nodes,
                new Totals(0, 0, 0, totals.failedAttempts(), now, null),
                history);
    }

    StageLedger succeed(int task, Report.Committed wrote, long millis, long now) {
        TaskSet nowDone = done.with(task, true);
        // A task that is computed again was counted the first time.
        int weight = history.counted().contains(task) ? 0 : 1;
        return new StageLedger(
                steps,
                output,
                nowDone,
                retries,
                nodes,
                new Totals(
                        totals.rows() + weight * wrote.rows(),
                        totals.bytes() + weight * wrote.bytes(),
                        totals.busyMillis() + weight * millis,
                        totals.failedAttempts(),
                        totals.startTime(),
                        nowDone.size() == output.tasks() ? now : null),
                history);
    }

    StageLedger ranOn(int task, @Nullable String node) {
        if (node == null
                || output.tasks() > MAX_PLACED_TASKS
                || (nodes.size() >= MAX_NODES && !nodes.containsKey(node))) {
            return this;
        }
        Map<String, TaskSet> more = new TreeMap<>(nodes);
        more.put(node, more.getOrDefault(node, TaskSet.EMPTY).with(task, true));
        return new StageLedger(steps, output, done, retries, more, totals, history);
    }

    StageLedger fail(int task, Retry retry) {
        return new StageLedger(steps, output, done, retries, nodes, unfinished(totals.failedAttempts() + 1), history)
                .withRetry(task, retry);
    }

    /** Moves on to a task's next attempt, at no cost to its budget. */
    StageLedger waive(int task) {
        Retry before = retry(task);
        return withRetry(
                task, new Retry(before.attempts() + 1, before.failures(), before.losses(), before.doublings(), 0, 0));
    }

    /** Gives all tasks their whole budgets again. They keep the memory that they were found to need. */
    StageLedger forgiven() {
        Map<Integer, Retry> fresh = new TreeMap<>(retries);
        fresh.replaceAll((task, old) -> new Retry(
                old.attempts(), 0, 0, old.doublings(), old.releases(), old.releases() > 0 ? old.notBefore() : 0));
        return new StageLedger(steps, output, done, fresh, nodes, totals, history);
    }

    StageLedger withRetry(int task, Retry retry) {
        Map<Integer, Retry> changed = new TreeMap<>(retries);
        changed.compute(task, (index, old) -> retry.equals(Retry.NONE) ? null : retry);
        return new StageLedger(steps, output, done, changed, nodes, totals, history);
    }

    StageLedger seenRunning(int task) {
        return with(new History(history.running().with(task, true), history.counted(), history.recomputations()));
    }

    StageLedger foundLost() {
        return with(new History(history.running(), history.counted(), history.recomputations() + 1));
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
                unfinished(totals.failedAttempts()),
                new History(
                        history.running().with(task, false),
                        done.contains(task) ? history.counted().with(task, true) : history.counted(),
                        history.recomputations()));
    }

    /** Forgets all output, so that the stage starts again in a new generation, as part of this run. */
    StageLedger reset(int run) {
        return anew(run, Map.of(), null);
    }

    /** The same for a stage that is under way, whose tasks keep what they have spent of their budgets. */
    StageLedger restart() {
        return anew(output.run(), retries, totals.startTime());
    }

    private StageLedger anew(int run, Map<Integer, Retry> kept, @Nullable Long startTime) {
        return new StageLedger(
                steps,
                withGenerations(run, output.tasks(), output.newestGeneration() + 1, Map.of()),
                TaskSet.EMPTY,
                kept,
                Map.of(),
                new Totals(0, 0, 0, totals.failedAttempts(), startTime, null),
                history.cleared());
    }

    private StageLedger with(History changed) {
        return new StageLedger(steps, output, done, retries, nodes, totals, changed);
    }

    private StageOutput withGenerations(int run, int tasks, int base, Map<Integer, Integer> raised) {
        return new StageOutput(output.stage(), output.key(), run, tasks, base, raised, false);
    }

    private Totals unfinished(int failedAttempts) {
        return new Totals(totals.rows(), totals.bytes(), totals.busyMillis(), failedAttempts, totals.startTime(), null);
    }
}
