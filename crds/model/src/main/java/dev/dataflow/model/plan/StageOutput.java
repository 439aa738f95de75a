package dev.dataflow.model.plan;

import java.util.Map;

/**
 * Where the committed output of a stage's tasks is.
 *
 * @param base the generation of every task that is not in {@code raised}
 * @param raised the generations of tasks whose output was lost since
 * @param awaited whether some tasks are still running, so that a reader must wait for them
 */
public record StageOutput(int stage, int tasks, int base, Map<Integer, Integer> raised, boolean awaited) {
    public StageOutput(int stage, int tasks, int base, Map<Integer, Integer> raised) {
        this(stage, tasks, base, raised, false);
    }

    public int generation(int task) {
        return raised.getOrDefault(task, base);
    }

    /** Grows whenever any task's generation does, and so names one version of the whole output. */
    public int newestGeneration() {
        return raised.values().stream().reduce(base, Math::max);
    }
}
