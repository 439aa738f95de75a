package dev.dataflow.model.plan;

import java.util.Map;

/**
 * Where the committed output of a stage's tasks is.
 *
 * @param key a digest of all that its output depends on; empty for the run's own tasks
 * @param run the one whose folder holds it, which is an earlier one if the stage is reused
 * @param base the generation of every task that is not in {@code raised}
 * @param raised the generations of tasks whose output was lost since
 * @param awaited whether some tasks are still running, so that a reader must wait for them
 */
public record StageOutput(
        int stage, String key, int run, int tasks, int base, Map<Integer, Integer> raised, boolean awaited) {
    public int generation(int task) {
        return raised.getOrDefault(task, base);
    }

    /** Grows whenever any task's generation does, and so names one version of the whole output. */
    public int newestGeneration() {
        return raised.values().stream().reduce(base, Math::max);
    }
}
