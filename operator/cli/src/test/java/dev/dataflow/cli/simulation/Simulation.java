package dev.dataflow.cli.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Job;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.core.schedule.Request;
import dev.dataflow.core.schedule.Runs;
import dev.dataflow.core.schedule.Scheduler;
import dev.dataflow.core.schedule.Site;
import dev.dataflow.core.status.StatusView;
import dev.dataflow.model.Json;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.status.JobStatus;
import dev.dataflow.runner.publish.Settlement;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** One seed's story of a job: its user edits, suspends and deletes it, while all that can fail does. */
final class Simulation {
    static final String JOB = "job";
    private static final int PATIENCE_MILLIS = 1_200_000;
    private static final Volume VOLUME = new Volume();

    private final Path root;
    private final Random random;
    private final Sabotage sabotage;
    private final SimulatedCluster cluster;
    private final Audit audit;
    private final String fields;
    private final boolean appends;
    private final int maxRunningPods;
    private int input = 9;
    private int edits;
    private String label;
    private String rerun = "";
    private String wish = "";
    private boolean deleted;
    private int faults;
    private long starvedSince;

    /** What the API server keeps: the ledger in its stored form, and the status. */
    private String stored;

    private JobStatus status;

    /** What only the operator's memory has. */
    private Ledger deletion;

    Simulation(Path root, int seed, Sabotage sabotage) {
        this.root = root;
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.sabotage = sabotage;
        this.cluster = new SimulatedCluster(root, random, sabotage, () -> input);
        this.audit = new Audit(root);
        this.fields = (random.nextInt(5) == 0 ? "" : "'parallelism': " + (1 + random.nextInt(3)) + ",")
                + "'speculation': " + random.nextBoolean() + ", 'chaining': " + (random.nextInt(4) > 0) + ",";
        this.appends = random.nextInt(3) > 0;
        this.maxRunningPods = 1 + random.nextInt(12);
        this.faults = random.nextInt(14);
    }

    void run() {
        try {
            relabel(random.nextInt(4) == 0);
            // Faults are spread over a short life or a long one.
            int calm = 1 + random.nextInt(25);
            while (!deleted && (faults > 0 || !isAtRest())) {
                if (faults > 0 && (isAtRest() || random.nextInt(calm) == 0)) {
                    faults--;
                    fault();
                } else if (wish.contains("suspend") && random.nextInt(20) == 0) {
                    wish = "";
                }
                tick();
                if (faults == 0 && isAtRest() && label.startsWith(ToyEngine.BROKEN)) {
                    relabel(false);
                }
            }
            deleted = true;
            while (deletion == null || !deletion.atRest() || !cluster.pods.isEmpty() || !cluster.zombies.isEmpty()) {
                tick();
            }
            new Settlement(VOLUME, new Scratch(root, JOB, 1)).sweep();
            audit.verify(appends);
        } finally {
            cluster.killAll();
        }
    }

    private void tick() {
        assertThat(cluster.now).as("a hang, at %s", status).isLessThan(PATIENCE_MILLIS);
        cluster.tick();
        if (random.nextBoolean()) {
            if (deleted) {
                cleanUp();
            } else {
                reconcile();
            }
        }
        starvedSince = cluster.isStarved() ? starvedSince : cluster.now;
        assertThat(cluster.now - starvedSince)
                .as("waiting pods hold all the room")
                .isLessThan(20_000);
    }

    private void fault() {
        switch (random.nextInt(20)) {
            case 0, 1 -> relabel(random.nextInt(3) == 0);
            case 2 -> wish = "'suspend': true,";
            case 3 -> wish = random.nextInt(3) == 0 ? "'activeDeadlineSeconds': 1," : wish;
            case 4 -> deleted = random.nextInt(3) == 0 && stored != null;
            case 5 -> {
                if (status != null
                        && stored != null
                        && status.run() == ledger().run().number()) {
                    stored = null;
                }
            }
            case 6, 7, 8 -> damage();
            default -> cluster.disturb();
        }
    }

    /** An edit of the last step, perhaps with new input, and perhaps with the annotation. */
    private void relabel(boolean broken) {
        label = (broken ? ToyEngine.BROKEN : "edit") + ++edits;
        input += random.nextInt(3) == 0 ? 1 : 0;
        rerun = random.nextBoolean() ? label : rerun;
        wish = "";
        audit.asked(label, input, rerun, request());
    }

    /** Removes or spoils an exchange file, a manifest or an index. */
    private void damage() {
        try (Stream<Path> all = Files.walk(root)) {
            List<Path> files = all.filter(file -> file.toString().matches(".*/stage-.*/(link-\\d+|record.json)"))
                    .filter(file -> !file.toString().contains("/attempt-"))
                    .sorted()
                    .toList();
            if (!files.isEmpty()) {
                Path file = files.get(random.nextInt(files.size()));
                if (random.nextBoolean()) {
                    Files.delete(file);
                } else {
                    Files.writeString(file, "?");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Job job() {
        return new Job(
                "test",
                ToyEngine.spec(label, appends, fields + wish),
                Job.Capacity.ofPods(maxRunningPods),
                new Assignment.ResultForm(0, false),
                true);
    }

    private Request request() {
        return Request.of(job().spec(), rerun);
    }

    private Instant now() {
        return Instant.ofEpochMilli(cluster.now);
    }

    private Ledger ledger() {
        return stored == null ? Runs.recovered(status, request(), Site.LOCAL, now()) : Json.read(stored, Ledger.class);
    }

    private boolean isAtRest() {
        return stored != null
                && status != null
                && status.phase().isFinal()
                && Runs.current(ledger(), request(), Site.LOCAL, now()).atRest();
    }

    /** As the reconciler does it, but the operator may die between any two of its calls. */
    private void reconcile() {
        List<Observation> seen = cluster.view();
        Decision decision = Scheduler.decide(job(), Runs.current(ledger(), request(), Site.LOCAL, now()), seen, now());
        Ledger ledger = decision.ledger();
        List<Runnable> calls = new ArrayList<>(List.of(() -> {
            stored = Json.write(ledger);
            audit.stored(ledger);
        }));
        calls.addAll(podCalls(decision));
        if (!ledger.atRest()
                || Runs.current(ledger, request(), Site.LOCAL, now()).atRest()) {
            calls.add(() -> status = new StatusView(ledger, seen, null).render(1, now()));
        }
        boolean dies = random.nextInt(10) == 0;
        calls.subList(0, dies ? random.nextInt(calls.size()) : calls.size()).forEach(Runnable::run);
        if (dies && sabotage == Sabotage.OPERATOR_FORGETS && faults > 0) {
            stored = null;
            status = null;
        }
        if (sabotage == Sabotage.OUTCOME_IS_REMOVED && ledger.hasSucceeded()) {
            VOLUME.removeTree(new Scratch(root, JOB, 1).jobFolder());
        }
    }

    private void cleanUp() {
        if (deletion == null || (random.nextInt(40) == 0 && !deletion.atRest())) {
            deletion = Runs.deleted(ledger().run(), now());
        }
        List<String> swept = sabotage == Sabotage.CLEANUP_IS_WIDE ? List.of(Audit.BYSTANDER) : List.of();
        // A pod that the cache has yet to show is as dangerous as a zombie.
        boolean alone = cluster.zombies.isEmpty()
                && cluster.pods.keySet().stream()
                        .allMatch(pod -> pod.run() == deletion.run().number());
        Decision decision = Scheduler.cleanUp(
                job(), deletion, cluster.view(), new Assignment.Cleanup(Assignment.Cleanup.Scope.ofDeletion(!alone), List.of(), swept), now());
        deletion = decision.ledger();
        podCalls(decision).forEach(Runnable::run);
    }

    private List<Runnable> podCalls(Decision decision) {
        List<Runnable> calls = new ArrayList<>();
        for (Decision.Launch launch : decision.launches()) {
            calls.add(() -> {
                cluster.create(launch);
                if (sabotage == Sabotage.NO_ROLLING_FORWARD && launch.work() instanceof Assignment.Cleanup) {
                    SimulatedProcess idle = new SimulatedProcess(new SimulatedProcess.Cache(), random, sabotage);
                    idle.ended = true;
                    idle.report = new Report.Cleaned();
                    cluster.pods.get(launch.execution()).process = idle;
                }
            });
        }
        decision.removals().forEach(execution -> calls.add(() -> cluster.delete(execution)));
        return calls;
    }
}
