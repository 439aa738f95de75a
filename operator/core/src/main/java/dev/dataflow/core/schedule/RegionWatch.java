package dev.dataflow.core.schedule;

import static java.util.stream.Collectors.toSet;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.executiongraph.RegionGroup;
import dev.dataflow.model.Digest;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.TaskId;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Looks after the pipelined regions that are under way, whose tasks are of no use unless all of them run. */
final class RegionWatch {
    /** How long some of a region's pods hold their room while others have none. Up to as much again is added. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** A queue admits pods one by one, and a pod that is made anew goes to its end. */
    private static final Duration PATIENCE_AT_GATE = Duration.ofMinutes(5);

    private static final String GATED = "SchedulingGated";

    private final Job job;
    private final RunGraph graph;
    private final RunState state;
    private final Map<Execution, Observation> pods = new LinkedHashMap<>();

    RegionWatch(Job job, RunGraph graph, RunState state, List<Observation> observations) {
        this.job = job;
        this.graph = graph;
        this.state = state;
        observations.forEach(pod -> pods.put(pod.execution(), pod));
    }

    /** Those of which a pod exists, in the order of their pods. */
    List<Region> underWay() {
        return pods.values().stream()
                .filter(pod -> !(pod.state() instanceof Observation.Refused) && state.awaits(pod.execution()))
                .map(pod -> graph.regionOf(pod.execution().task()))
                .filter(region -> region.group().isPipelined())
                .distinct()
                .toList();
    }

    /** The attempts whose pods have run and are gone. One that was never seen may only be missing from a cache. */
    List<Execution> vanished() {
        return graph.groups().stream()
                .flatMap(group -> group.stages().stream())
                .map(state::stage)
                .flatMap(stage -> stage.history().running().stream().mapToObj(stage::current))
                .filter(execution -> state.awaits(execution) && !pods.containsKey(execution))
                .toList();
    }

    /** Remembers which pods run, and releases each region that has had only some of its room for too long. */
    void review() {
        for (Region region : underWay()) {
            List<Execution> awaited = region.unfinished(state);
            List<Observation> seen =
                    awaited.stream().map(pods::get).filter(Objects::nonNull).toList();
            List<TaskId> running = seen.stream()
                    .filter(Observation::hasStarted)
                    .map(pod -> pod.execution().task())
                    .toList();
            running.forEach(task -> state.put(state.stage(task.stage()).seenRunning(task.index())));
            if (running.size() == awaited.size()) {
                state.changeRetry(region.tasks(state).get(0), StageLedger.Retry::admitted);
            } else if (seen.stream().anyMatch(pod -> pod.hasStarted() || pod.node() != null)) {
                releaseIfStuck(region, seen);
            }
        }
    }

    private void releaseIfStuck(Region region, List<Observation> seen) {
        Observation.Obstacle obstacle = seen.stream()
                .flatMap(pod -> pod.obstacle().stream())
                .filter(Observation.Obstacle::queue)
                .findFirst()
                .orElse(null);
        if (obstacle == null) {
            return;
        }
        TaskId first = region.tasks(state).get(0);
        long since = seen.stream().mapToLong(Observation::since).max().orElseThrow();
        double spread = spread(state.stage(first.stage()).current(first.index()));
        Duration patience = obstacle.reason().equals(GATED) ? PATIENCE_AT_GATE : PATIENCE;
        if (state.isDue(since + (long) (patience.toMillis() * spread))) {
            region.restart(state);
            state.changeRetry(first, retry -> RetryPolicy.released(retry, spread, state.now()));
            Failure why = Failure.of(
                    FailureCode.REGION_DOES_NOT_FIT,
                    needs(region.group())
                            + ", and only some found room, so all were released and are tried again; make room, or lower the parallelism or the resources: "
                            + obstacle.message());
            state.setBack(why);
            state.note(true, why.code().reason(), why.message());
        }
    }

    /** From 1 to 2, and different for each job and try, so that two jobs that want the same room get out of step. */
    private double spread(Execution execution) {
        return 1 + Integer.parseInt(Digest.of(job.name() + execution.name()).substring(0, 4), 16) / 65_536.0;
    }

    /** Why a region that has yet to start never can. */
    Optional<Failure> tooLarge() {
        Set<RegionGroup> started = underWay().stream().map(Region::group).collect(toSet());
        return graph.groups().stream()
                .filter(group -> group.size() > job.capacity().region() && !started.contains(group))
                .filter(group -> !group.stages().stream()
                        .allMatch(stage -> state.stage(stage).complete()))
                .findFirst()
                .map(group -> Failure.of(
                        FailureCode.REGION_DOES_NOT_FIT,
                        needs(group) + ", but " + job.capacity().limit() + "; lower the parallelism"
                                + (group.isStream() ? "" : ", or set execution: Stages")));
    }

    private static String needs(RegionGroup group) {
        return group + " must run " + group.size() + " tasks at once";
    }
}
