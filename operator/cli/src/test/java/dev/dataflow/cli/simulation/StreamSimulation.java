package dev.dataflow.cli.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * One seed's story of a stream: its user rescales, edits, suspends, deletes and recreates its job, or makes a second on
 * the same checkpoints, while its input grows and all that can fail does.
 */
final class StreamSimulation {
    private static final String SIZE = "1m";

    private final World world;
    private final Random random;
    private final StreamAudit audit;
    private final ToyStream.Input input = new ToyStream.Input();

    /** All that have anything left on the volume, and whether each has met another. */
    private final Map<SimulatedJob, Boolean> jobs = new LinkedHashMap<>();

    private final boolean hasPath;
    private final boolean chaining;
    private int created;
    private int parallelism;
    private int interval = 1;
    private int edits;
    private String size = SIZE;
    private boolean suspended;

    StreamSimulation(World world) {
        this.world = world;
        this.random = world.random;
        this.audit = new StreamAudit(world);
        this.hasPath = !world.oneIn(4);
        this.chaining = !world.oneIn(6);
        this.parallelism = 1 + random.nextInt(2);
    }

    void run() {
        try {
            create();
            suffer();
            if (!live().isEmpty() || hasPath) {
                finish();
            }
            until(
                    () -> {
                        live().forEach(SimulatedJob::delete);
                        return jobs.isEmpty();
                    },
                    false);
            audit.verifyDeleted();
        } finally {
            jobs.keySet().forEach(job -> job.cluster.killAll());
        }
    }

    private void suffer() {
        int calm = 5 + random.nextInt(40);
        for (int faults = random.nextInt(10); faults > 0 && (hasPath || !live().isEmpty()); tick(true)) {
            if (world.oneIn(calm) && !live().isEmpty()) {
                faults--;
                fault(world.anyOf(live()));
            } else if ((suspended || !size.equals(SIZE)) && world.oneIn(30)) {
                mend();
            }
        }
        mend();
    }

    private void fault(SimulatedJob job) {
        switch (random.nextInt(24)) {
            case 0, 1 -> edit(() -> parallelism = 1 + random.nextInt(3));
            case 2 -> edit(() -> edits++);
            case 3 -> edit(() -> interval = 1 + random.nextInt(4));
            // Before the first checkpoint any window fits, and undoing the edit would not.
            case 4 -> edit(() -> size = audit.checkpoints() > 0 ? "2m" : size);
            case 5, 6 -> edit(() -> suspended = true);
            case 7, 8 -> job.delete();
            case 9 -> {
                if (hasPath && live().size() == 1) {
                    create();
                }
            }
            case 10 -> job.loseLedger();
            case 11 -> world.damage();
            case 12 -> job.cluster.crowd(random.nextInt(40_000));
            case 13 -> input.ended = true;
            case 14, 15, 16, 17, 18 -> job.cluster.ambushCoordinators();
            default -> job.cluster.disturb();
        }
    }

    /** Lets the stream get on, and then brings its input to an end. */
    private void finish() {
        if (!input.ended && world.oneIn(3)) {
            verifyGrowth();
        }
        input.ended = true;
        until(() -> live().size() == 1 && live().get(0).isAtRest() && audit.hasEnded(), true);
        audit.verifyWhole(input.rows);
        if (live().get(0).ledger().hasSucceeded()) {
            audit.verifyMarked();
        }
    }

    /** A zombie's litter goes with the next restart, so there is one after the last zombie. */
    private void verifyGrowth() {
        until(
                () -> jobs.size() == 1
                        && live().size() == 1
                        && live().get(0).cluster.isCalm(),
                true);
        SimulatedJob job = live().get(0);
        edit(() -> interval++);
        Set<Execution> before = Set.copyOf(job.cluster.logs.keySet());
        long checkpoints = audit.checkpoints();
        until(
                () -> job.cluster.isCalm()
                        && job.cluster.logs.entrySet().stream()
                                .anyMatch(log -> !before.contains(log.getKey())
                                        && job.cluster.pods.containsKey(log.getKey())
                                        && log.getValue().checkpoint() > checkpoints
                                        && !log.getValue().stages().isEmpty()),
                true);
        audit.verifyTidy();
    }

    private void until(BooleanSupplier condition, boolean recreates) {
        while (!condition.getAsBoolean()) {
            tick(recreates);
        }
    }

    private void tick(boolean recreates) {
        world.tick(() -> jobs.keySet().stream().map(job -> job.status).toList());
        // Input comes in spells, so that some checkpoints have none.
        if (!input.ended && world.now % 16_000 < 10_000 && world.oneIn(5)) {
            input.rows += 1 + random.nextInt(6);
        }
        jobs.keySet().forEach(SimulatedJob::tick);
        live().stream().filter(SimulatedJob::isAtRest).forEach(this::judge);
        boolean allGone = jobs.keySet().stream().allMatch(SimulatedJob::isGone);
        jobs.keySet().removeIf(job -> world.oneIn(10) && job.sweep());
        if (recreates && hasPath && allGone) {
            audit.verifySinks();
            create();
        }
    }

    /** A job fails only for what its user has done. One that has lost the path to another is deleted. */
    private void judge(SimulatedJob job) {
        Failure failure = job.ledger().ending().failure();
        if (failure == null) {
            assertThat(audit.hasEnded()).as("it has succeeded").isTrue();
        } else if (failure.code() == FailureCode.CHECKPOINT_UNUSABLE && jobs.get(job)) {
            job.delete();
        } else {
            assertThat(failure.code()).as(failure.message()).isIn(FailureCode.RERUN_REQUIRED, FailureCode.RUN_ABORTED);
            assertThat(audit.hasEnded() || !size.equals(SIZE))
                    .as(failure.message())
                    .isTrue();
        }
    }

    private List<SimulatedJob> live() {
        return jobs.keySet().stream().filter(job -> !job.isDeleted()).toList();
    }

    private void create() {
        boolean meets = !jobs.keySet().stream().allMatch(SimulatedJob::isGone);
        jobs.replaceAll((other, met) -> true);
        SimulatedJob job =
                new SimulatedJob(world, "job" + ++created, volume -> new ToyStream(volume, world, input), ledger -> {});
        jobs.put(job, meets);
        apply(job);
    }

    private void mend() {
        edit(() -> {
            suspended = false;
            size = SIZE;
        });
    }

    private void edit(Runnable change) {
        change.run();
        live().forEach(this::apply);
    }

    private void apply(SimulatedJob job) {
        String fields = "'parallelism': %d, 'chaining': %b, 'suspend': %b, 'checkpoint': {'interval': '%ds' %s},"
                .formatted(parallelism, chaining, suspended, interval, hasPath ? ", 'path': 'checkpoints'" : "");
        job.apply(ToyStream.spec("edit" + edits, size, fields), null, SimulatedCluster.AMPLE_ROOM);
    }
}
