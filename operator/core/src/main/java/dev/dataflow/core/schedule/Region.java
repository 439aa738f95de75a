package dev.dataflow.core.schedule;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.executiongraph.RegionGroup;
import dev.dataflow.model.plan.TaskId;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tasks that start together, and start again together.
 *
 * @param index that of its tasks, or 0 if it holds all of its group's
 */
record Region(RegionGroup group, int index) {
    static Region of(TaskId task, RegionGroup group) {
        return new Region(group, group.isWhole() ? 0 : task.index());
    }

    /** An elastic stage has fewer regions than were planned. */
    static List<Region> allOf(RegionGroup group, RunState state) {
        int regions = group.isWhole()
                ? 1
                : state.stage(group.stages().get(0)).output().tasks();
        return IntStream.range(0, regions)
                .mapToObj(index -> new Region(group, index))
                .toList();
    }

    List<TaskId> tasks(RunState state) {
        return group.stages().stream()
                .flatMap(stage -> group.isWhole()
                        ? IntStream.range(0, state.stage(stage).output().tasks())
                                .mapToObj(task -> new TaskId(stage, task))
                        : Stream.of(new TaskId(stage, index)))
                .toList();
    }

    /** The attempts that it waits for. */
    List<Execution> unfinished(RunState state) {
        return tasks(state).stream()
                .filter(task -> !state.stage(task.stage()).done().contains(task.index()))
                .map(task -> state.stage(task.stage()).current(task.index()))
                .toList();
    }

    /** Gives all its tasks new generations, since segments are read only once. Their pods are then no longer awaited. */
    void restart(RunState state) {
        for (int stage : group.stages()) {
            state.put(
                    group.isWhole()
                            ? state.stage(stage).restart()
                            : state.stage(stage).lose(index));
        }
        if (group.isStream()) {
            state.setStream(state.stream().stopped(state.now()));
        }
    }
}
