package dev.dataflow.core.schedule;

import java.time.Duration;
import java.util.List;

/** Finds the attempts that are slow enough to deserve a second beside them. The first to commit wins. */
final class Stragglers {
    /** How many times the mean of its stage's finished tasks an attempt must have taken. */
    private static final int SLOWNESS = 2;

    /** Below this, a second pod's start would eat the gain. */
    private static final Duration SHORTEST = Duration.ofSeconds(10);

    private Stragglers() {}

    /** Only once three quarters of a stage have finished is it known what is slow. */
    static List<Observation> among(List<Observation> observations, RunGraph graph, RunState state) {
        return observations.stream()
                .filter(pod -> pod.state() instanceof Observation.Running
                        && !pod.execution().speculative()
                        && state.awaits(pod.execution())
                        && !graph.groupOf(pod.execution().task().stage()).isPipelined())
                .filter(pod -> {
                    StageLedger stage = state.stage(pod.execution().task().stage());
                    int done = stage.done().size();
                    return done > 0
                            && done >= stage.output().tasks() * 3 / 4
                            && state.isDue(graph.workingSince(pod, state)
                                    + Math.max(
                                            SHORTEST.toMillis(),
                                            SLOWNESS * stage.totals().busyMillis() / done));
                })
                .toList();
    }
}
