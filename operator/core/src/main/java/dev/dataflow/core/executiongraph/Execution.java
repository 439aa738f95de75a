package dev.dataflow.core.executiongraph;

import dev.dataflow.model.plan.TaskId;

/**
 * One attempt at a task, and so one pod.
 *
 * @param generation raised when the task's committed output is lost or outdated, since a committed name is never reused
 * @param attempt from 1, within the generation
 * @param speculative whether it runs beside the attempt of that number, which is slow
 */
public record Execution(int run, TaskId task, int generation, int attempt, boolean speculative) {
    /** The speculative attempt beside this one, or the other way round. */
    public Execution twin() {
        return new Execution(run, task, generation, attempt, !speculative);
    }

    /** Unique within a job. */
    public String name() {
        String index = task.stage() > 0 ? "s" + task.stage() + "-" + task.index() : task.stageName();
        return "r" + run + "-" + index + (generation == 0 ? "" : "-g" + generation) + "-a" + attempt
                + (speculative ? "s" : "");
    }
}
