package dev.dataflow.cli.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.report.StreamProgress;
import dev.dataflow.runner.task.Attempt;
import dev.dataflow.runner.task.Engine;
import dev.dataflow.runner.task.Host;
import dev.dataflow.runner.volume.Volume;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/** The pods of one job, on nodes with little room, as the API server has them and as a lagging cache shows them. */
final class SimulatedCluster {
    /** No region of the toy jobs is larger. */
    static final int AMPLE_ROOM = 21;

    private static final Observation.Obstacle FULL = new Observation.Obstacle("Unschedulable", "", true);

    final Map<Execution, Pod> pods = new LinkedHashMap<>();

    /** Processes that still run, though their pods are lost or gone, and when each wakes. */
    final Map<SimulatedProcess, Long> zombies = new LinkedHashMap<>();

    /** The last that each coordinator has said. */
    final Map<Execution, StreamProgress> logs = new HashMap<>();

    private final Deque<List<Observation>> views = new ArrayDeque<>(List.of(List.of()));
    private final World world;
    private final Random random;
    private final String job;
    private final Function<Volume, Engine> engines;
    private int room;
    private long crowdedUntil;
    private long starvedSince;
    private int ambushes;

    static final class Pod {
        Decision.Launch launch;
        SimulatedProcess process;
        long since;
        int node;
        boolean lost;
        boolean deleted;
        boolean slow;

        boolean runs() {
            return process != null && !process.ended && !lost;
        }

        boolean isPending() {
            return process == null && !deleted && !lost;
        }
    }

    SimulatedCluster(World world, String job, Function<Volume, Engine> engines) {
        this.world = world;
        this.random = world.random;
        this.job = job;
        this.engines = engines;
    }

    /** Leaves room for only a few pods, for some time. */
    void crowd(long millis) {
        room = 1 + random.nextInt(8);
        crowdedUntil = world.now + millis;
    }

    private int room() {
        return world.now < crowdedUntil ? room : AMPLE_ROOM;
    }

    void create(Decision.Launch launch) {
        pods.computeIfAbsent(launch.execution(), absent -> {
            Pod pod = new Pod();
            pod.launch = launch;
            pod.since = world.now;
            pod.node = random.nextInt(2);
            pod.slow = world.oneIn(launch.isInRegion() ? 100 : 25);
            if (world.sabotage == Sabotage.NO_ROLLING_FORWARD && launch.work() instanceof Assignment.Cleanup) {
                pod.process = new SimulatedProcess(world, pod.node);
                pod.process.ended = true;
                pod.process.report = new Report.Cleaned();
            }
            return pod;
        });
    }

    /** A pod that runs is told to end, and takes its time. */
    void delete(Execution execution) {
        Pod pod = pods.get(execution);
        if (pod != null) {
            pod.deleted = true;
            if (pod.runs()) {
                pod.process.attempt.stop();
            }
        }
    }

    /** What the operator's cache shows: never older than what it has shown before. */
    List<Observation> view() {
        views.addLast(pods.entrySet().stream()
                .map(pod -> new Observation(
                        pod.getKey(), stateOf(pod.getValue()), pod.getValue().since, "node" + pod.getValue().node))
                .toList());
        for (int lag = world.oneIn(3) ? 3 : 1; views.size() > lag; ) {
            views.removeFirst();
        }
        return views.getFirst();
    }

    private Observation.State stateOf(Pod pod) {
        if (pod.process != null && pod.process.report != null && !pod.lost) {
            return new Observation.Ended(pod.process.report, true);
        }
        if (pod.lost || pod.deleted || (pod.process != null && pod.process.ended)) {
            FailureCode code =
                    world.sabotage == Sabotage.FAILURES_HAVE_ONE_CLASS ? FailureCode.INVALID_SQL : FailureCode.POD_LOST;
            return new Observation.Ended(new Report.Failed(Failure.of(code, "lost")), !pod.runs());
        }
        return pod.process != null || world.sabotage == Sabotage.WAITING_HOLDS_ROOM
                ? new Observation.Running()
                : new Observation.Waiting(FULL, false);
    }

    /** Lets a moment pass, in which pods start, work and go. */
    void tick() {
        pods.values().removeIf(pod -> pod.deleted && !pod.runs() && random.nextBoolean());
        List<Pod> shuffled = new ArrayList<>(pods.values());
        Collections.shuffle(shuffled, random);
        for (Pod pod : shuffled) {
            if (pod.runs() && !(pod.slow && world.now < pod.since + 20_000)) {
                pod.process.run(burst());
                if (pod.process.isAmbushed()) {
                    strike(pod, 1 + random.nextInt(3));
                }
            } else if (pod.isPending()
                    && random.nextBoolean()
                    && pods.values().stream().filter(Pod::runs).count() < room()) {
                pod.since = world.now;
                pod.process = start(pod.launch, pod.node);
            }
        }
        zombies.forEach((zombie, wakes) -> {
            if (world.now >= wakes) {
                zombie.run(burst());
                if (zombie.waiting && world.now > wakes + 10_000) {
                    zombie.attempt.stop();
                }
            }
        });
        zombies.keySet().removeIf(zombie -> zombie.ended);
        verifyRoom();
    }

    /** Long bursts get work done, and short ones make races. */
    private int burst() {
        return 1 + random.nextInt(world.oneIn(3) ? 4 : 60);
    }

    /** No pod needs room for long that is all taken by pods that only wait. A region is given time to find its room. */
    private void verifyRoom() {
        boolean starved = pods.values().stream().anyMatch(Pod::isPending)
                && pods.values().stream()
                                .filter(pod -> pod.runs() && pod.process.waiting)
                                .count()
                        >= room();
        starvedSince = starved ? starvedSince : world.now;
        assertThat(world.now - starvedSince)
                .as("waiting pods hold all the room")
                .isLessThan(pods.values().stream().anyMatch(pod -> pod.launch.isInRegion()) ? 45_000 : 20_000);
    }

    private SimulatedProcess start(Decision.Launch launch, int node) {
        Execution execution = launch.execution();
        SimulatedProcess process = new SimulatedProcess(world, node);
        if (ambushes > 0 && !(launch.work() instanceof Assignment.Compute)) {
            ambushes--;
            process.ambush();
        }
        String json = Json.write(
                new Assignment(Assignment.VERSION, job, execution.run(), "attempt", List.of(), launch.work()));
        if (world.sabotage == Sabotage.NAMES_ARE_REUSED && execution.task().stage() > 1) {
            json = json.replaceAll("\"generation\":\\d+", "\"generation\":0");
        } else if (world.sabotage == Sabotage.RESTART_KEEPS_GENERATION) {
            json = json.replaceAll("\"(generation|base)\":\\d+", "\"$1\":0");
        }
        process.start(new Attempt(
                new Host(world.root, world.root, process, progress -> logs.put(execution, progress)),
                engines.apply(process),
                Json.read(json, Assignment.class)));
        return process;
    }

    /** Kills, deletes or cuts off some pod, at whatever file operation it has come to; or cuts off all of a node's. */
    void disturb() {
        List<Pod> candidates = pods.values().stream().filter(pod -> !pod.lost).toList();
        if (candidates.isEmpty()) {
            return;
        }
        Pod victim = world.anyOf(candidates);
        if (world.oneIn(6)) {
            long wakes = wakingTime();
            candidates.stream().filter(pod -> pod.node == victim.node).forEach(pod -> cutOff(pod, wakes));
        } else {
            strike(victim, random.nextInt(4));
        }
    }

    /** Has the coordinator, and perhaps some that come after it, struck in the midst of their work on checkpoints. */
    void ambushCoordinators() {
        ambushes += random.nextInt(3);
        pods.values().stream()
                .filter(pod -> pod.runs() && pod.launch.work() instanceof Assignment.Coordinate)
                .forEach(pod -> pod.process.ambush());
    }

    private void strike(Pod pod, int how) {
        if (how == 0) {
            delete(pod.launch.execution());
            return;
        }
        if (pod.runs() && how == 1) {
            pod.process.kill();
        }
        cutOff(pod, wakingTime());
        if (how == 3) {
            // Deleted by force, it vanishes unseen, and its name is used again.
            pods.remove(pod.launch.execution());
        }
    }

    private long wakingTime() {
        return world.now + random.nextInt(random.nextBoolean() ? 3000 : 40_000);
    }

    private void cutOff(Pod pod, long wakes) {
        if (pod.runs()) {
            zombies.put(pod.process, wakes);
        }
        pod.lost = true;
    }

    /** Whether every process that runs is that of a pod which is wanted. */
    boolean isCalm() {
        return zombies.isEmpty() && pods.values().stream().noneMatch(pod -> pod.deleted && pod.runs());
    }

    void killAll() {
        Stream.concat(pods.values().stream().map(pod -> pod.process), zombies.keySet().stream())
                .filter(process -> process != null && !process.ended)
                .forEach(SimulatedProcess::kill);
    }
}
