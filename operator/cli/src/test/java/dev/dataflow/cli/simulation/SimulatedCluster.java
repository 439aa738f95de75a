package dev.dataflow.cli.simulation;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.Report;
import dev.dataflow.runner.task.Attempt;
import dev.dataflow.runner.task.Host;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** The pods of one job, on two nodes with little room, as the API server has them and as a lagging cache shows them. */
final class SimulatedCluster {
    private static final Observation.Obstacle FULL = new Observation.Obstacle("Unschedulable", "", true);

    final Map<Execution, Pod> pods = new LinkedHashMap<>();

    /** Processes that still run, though their pods are lost or gone, and when each wakes. */
    final Map<SimulatedProcess, Long> zombies = new LinkedHashMap<>();

    private final List<SimulatedProcess.Cache> caches =
            List.of(new SimulatedProcess.Cache(), new SimulatedProcess.Cache());
    private final Deque<List<Observation>> views = new ArrayDeque<>(List.of(List.of()));
    private final Path root;
    private final Random random;
    private final Sabotage sabotage;
    private final IntSupplier input;
    private final int room;
    long now;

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
    }

    SimulatedCluster(Path root, Random random, Sabotage sabotage, IntSupplier input) {
        this.root = root;
        this.random = random;
        this.sabotage = sabotage;
        this.input = input;
        this.room = 1 + random.nextInt(8);
    }

    void create(Decision.Launch launch) {
        pods.computeIfAbsent(launch.execution(), absent -> {
            Pod pod = new Pod();
            pod.launch = launch;
            pod.since = now;
            pod.node = random.nextInt(2);
            pod.slow = random.nextInt(25) == 0;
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
        for (int lag = random.nextInt(3) == 0 ? 3 : 1; views.size() > lag; ) {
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
                    sabotage == Sabotage.FAILURES_HAVE_ONE_CLASS ? FailureCode.INVALID_SQL : FailureCode.POD_LOST;
            return new Observation.Ended(new Report.Failed(Failure.of(code, "lost")), true);
        }
        return pod.process != null || sabotage == Sabotage.WAITING_HOLDS_ROOM
                ? new Observation.Running()
                : new Observation.Waiting(FULL, false);
    }

    /** Lets a moment pass, in which pods start, work and go. */
    void tick() {
        now += 200;
        if (now % 30_000 == 0) {
            caches.forEach(cache -> cache.missing().clear());
            caches.forEach(cache -> cache.listings().clear());
        }
        pods.values().removeIf(pod -> pod.deleted && !pod.runs() && random.nextBoolean());
        List<Pod> shuffled = new ArrayList<>(pods.values());
        Collections.shuffle(shuffled, random);
        for (Pod pod : shuffled) {
            if (pod.runs() && !(pod.slow && now < pod.since + 20_000)) {
                pod.process.run(burst());
            } else if (isPending(pod)
                    && random.nextBoolean()
                    && pods.values().stream().filter(Pod::runs).count() < room) {
                pod.since = now;
                pod.process = start(pod.launch, pod.node);
            }
        }
        zombies.forEach((zombie, wakes) -> {
            if (now >= wakes) {
                zombie.run(burst());
                if (zombie.waiting && now > wakes + 10_000) {
                    zombie.attempt.stop();
                }
            }
        });
        zombies.keySet().removeIf(zombie -> zombie.ended);
    }

    private static boolean isPending(Pod pod) {
        return pod.process == null && !pod.deleted && !pod.lost;
    }

    /** Long bursts get work done, and short ones make races. */
    private int burst() {
        return 1 + random.nextInt(random.nextInt(3) == 0 ? 4 : 60);
    }

    /** Whether a pod needs room that is all taken by pods that only wait. */
    boolean isStarved() {
        return pods.values().stream().anyMatch(SimulatedCluster::isPending)
                && pods.values().stream()
                                .filter(pod -> pod.runs() && pod.process.waiting)
                                .count()
                        >= room;
    }

    SimulatedProcess start(Decision.Launch launch, int node) {
        SimulatedProcess process = new SimulatedProcess(caches.get(node), random, sabotage);
        String json = Json.write(new Assignment(
                Assignment.VERSION, Simulation.JOB, launch.execution().run(), "attempt", List.of(), launch.work()));
        if (sabotage == Sabotage.NAMES_ARE_REUSED && launch.execution().task().stage() > 1) {
            json = json.replaceAll("\"generation\":\\d+", "\"generation\":0");
        }
        process.start(new Attempt(
                new Host(root, root, process, progress -> {}),
                new ToyEngine(process, random, input, sabotage),
                Json.read(json, Assignment.class)));
        return process;
    }

    /** Kills, deletes or cuts off some pod, at whatever file operation it has come to. */
    void disturb() {
        List<Pod> candidates = pods.values().stream().filter(pod -> !pod.lost).toList();
        if (candidates.isEmpty()) {
            return;
        }
        Pod pod = candidates.get(random.nextInt(candidates.size()));
        int how = random.nextInt(4);
        if (how == 0) {
            delete(pod.launch.execution());
            return;
        }
        if (pod.runs() && how == 1) {
            pod.process.kill();
        } else if (pod.runs()) {
            zombies.put(pod.process, now + random.nextInt(random.nextBoolean() ? 3000 : 40_000));
        }
        pod.lost = true;
        if (how == 3) {
            // Deleted by force, it vanishes unseen, and its name is used again.
            pods.remove(pod.launch.execution());
        }
    }

    void killAll() {
        Stream.concat(pods.values().stream().map(pod -> pod.process), zombies.keySet().stream())
                .filter(process -> process != null && !process.ended)
                .forEach(SimulatedProcess::kill);
    }
}
