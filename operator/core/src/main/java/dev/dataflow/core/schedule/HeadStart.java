package dev.dataflow.core.schedule;

import static java.util.stream.Collectors.toSet;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.plan.Assignment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Which stages may have their pods started before their parents have finished, to wait on the volume. That hides a
 * pod's start and the kubelet's delay in reporting its end: about two seconds a stage.
 *
 * <p>Waiting must never hold what progress needs. So a stage has a head start only while every task that it waits for,
 * however indirectly, is running, and only while their stage is young: after a long one, two seconds are no gain.
 */
final class HeadStart {
    private final RunGraph graph;
    private final RunState state;
    private final Set<Execution> underWay;
    private final Map<Integer, Boolean> inFlight = new HashMap<>();

    HeadStart(RunGraph graph, RunState state, List<Observation> observations) {
        this.graph = graph;
        this.state = state;
        this.underWay = observations.stream()
                .filter(pod -> pod.hasStarted() && !pod.hasFailed())
                .map(Observation::execution)
                .collect(toSet());
    }

    /** Whether all that a stage reads is finished, or will be without any new pod. */
    boolean isFed(int stage) {
        return graph.parents(stage).stream()
                .allMatch(parent -> state.stage(parent).complete()
                        || (!graph.groupOf(parent).isPipelined() && isInFlight(parent)));
    }

    /** A stage gets one head start at most, and none in a pipelined region or if its number of tasks depends on its parents' output. */
    boolean mayStart(int stage) {
        return state.stage(stage).output().base() == 0
                && !graph.isElastic(stage)
                && !graph.groupOf(stage).isPipelined();
    }

    private boolean isInFlight(int id) {
        Boolean known = inFlight.get(id);
        if (known == null) {
            StageLedger stage = state.stage(id);
            Long start = stage.totals().startTime();
            known = start != null
                    && state.now() - start < Assignment.HEAD_START.toMillis()
                    && IntStream.range(0, stage.output().tasks())
                            .allMatch(task -> stage.done().contains(task) || underWay.contains(stage.current(task)))
                    && isFed(id);
            inFlight.put(id, known);
        }
        return known;
    }
}
