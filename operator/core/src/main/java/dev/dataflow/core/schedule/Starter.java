package dev.dataflow.core.schedule;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.executiongraph.RegionGroup;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.TaskId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Picks the attempts to start: whole regions, the oldest first, for as long as there is room. */
final class Starter {
    private final Job job;
    private final RunState state;
    private final List<Observation> observations;
    private final Set<Execution> seen;
    private final Map<Execution, Decision.Launch> launches = new LinkedHashMap<>();

    /** Whether a region waits for room, which no later one may then take. */
    private boolean queued;

    Starter(Job job, RunState state, List<Observation> observations, Set<Execution> seen) {
        this.job = job;
        this.state = state;
        this.observations = observations;
        this.seen = seen;
    }

    List<Decision.Launch> launches() {
        return List.copyOf(launches.values());
    }

    void startCleanup(Assignment.Cleanup work) {
        startMissing(
                RegionGroup.alone(TaskId.CLEANUP.stage()),
                stage -> 1,
                execution -> new Decision.Launch(execution, work, null, 0, null));
    }

    void startTasks(RunGraph graph, List<Region> underWay) {
        HeadStart headStart = new HeadStart(graph, state, observations);
        List<Integer> startable = new ArrayList<>(graph.runnable(state));
        for (int stage : graph.blocked(state)) {
            if (!headStart.isFed(stage) && state.stage(stage).started()) {
                // It gives way. In a new generation, its pods are no longer awaited, and are removed.
                state.reset(stage);
            } else if (job.headStart() && headStart.isFed(stage) && headStart.mayStart(stage)) {
                startable.add(stage);
            }
        }
        Locality locality = new Locality(state, observations);
        Function<Execution, Decision.Launch> launch = execution -> graph.launch(execution, state, locality::of);
        // A region that has some of its pods gets the others before anything else takes their room.
        underWay.forEach(region -> missing(region).forEach(execution -> add(launch.apply(execution))));
        startable.stream()
                .map(graph::groupOf)
                .distinct()
                .forEach(group -> startMissing(group, stage -> graph.tasks(stage, state), launch));
        if (Boolean.TRUE.equals(job.spec().speculation()) && !queued) {
            Stragglers.among(observations, graph, state).stream()
                    .filter(slow -> !seen.contains(slow.execution().twin()))
                    .limit(Math.max(0, freePods()))
                    .forEach(slow -> add(graph.launch(
                            slow.execution().twin(),
                            state,
                            work -> slow.node() == null ? null : new Decision.NodeHint(slow.node(), false))));
        }
    }

    private void startMissing(
            RegionGroup group, IntFunction<Integer> tasks, Function<Execution, Decision.Launch> launch) {
        group.stages().stream().filter(id -> !state.stage(id).started()).forEach(id -> open(id, tasks.apply(id)));
        long free = freePods();
        for (Region region : Region.allOf(group, state)) {
            if (queued || free <= 0) {
                return;
            }
            List<Execution> missing = missing(region);
            // A region that is larger than the usual room runs alone.
            queued = missing.size() > free && free < job.capacity().tasks();
            // A region that waits for its retry keeps its place, or a sick cluster would fail every task once.
            free -= missing.size();
            if (!queued && !missing.isEmpty() && state.isDue(notBefore(missing))) {
                missing.forEach(execution -> add(launch.apply(execution)));
            }
        }
    }

    private void open(int id, int tasks) {
        StageLedger stage = state.stage(id).start(tasks, state.now());
        state.put(stage);
        if (id > 0) {
            state.note(
                    false,
                    "StageStarted",
                    "stage " + id + " (" + String.join(", ", stage.steps()) + ") started, tasks: " + tasks);
        }
    }

    private List<Execution> missing(Region region) {
        return region.unfinished(state).stream()
                .filter(execution -> !seen.contains(execution) && !launches.containsKey(execution))
                .toList();
    }

    private long notBefore(List<Execution> executions) {
        return executions.stream()
                .map(Execution::task)
                .mapToLong(task -> state.stage(task.stage()).retry(task.index()).notBefore())
                .max()
                .orElseThrow();
    }

    private void add(Decision.Launch launch) {
        launches.put(launch.execution(), launch);
        if (launch.work() instanceof Assignment.Coordinate) {
            state.setStream(state.stream().startedWith(job.streamSettings()));
        }
    }

    private long freePods() {
        return job.capacity().tasks()
                - launches.size()
                - observations.stream()
                        .filter(pod -> pod.isLive() && state.awaits(pod.execution()))
                        .count();
    }
}
