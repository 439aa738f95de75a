package dev.dataflow.cli.simulation;

import dev.dataflow.core.schedule.Request;
import java.util.Random;

/** One seed's story of a bounded job: its user edits, suspends and deletes it, while all that can fail does. */
final class BatchSimulation {
    private final World world;
    private final Random random;
    private final SimulatedJob job;
    private final BatchAudit audit;
    private final String fields;
    private final boolean pipelined;
    private final boolean appends;
    private final int maxRunningPods;
    private int input = 9;
    private int edits;
    private String label;
    private String rerun = "";
    private String wish = "";
    private int faults;

    BatchSimulation(World world, boolean pipelined) {
        this.world = world;
        this.random = world.random;
        this.pipelined = pipelined;
        this.audit = new BatchAudit(world.root);
        boolean blocks = pipelined && random.nextBoolean();
        this.job = new SimulatedJob(
                world, "job", volume -> new ToyDiamond(volume, world, () -> input, blocks), audit::stored);
        this.fields = (world.oneIn(5) ? "" : "'parallelism': " + (1 + random.nextInt(3)) + ",")
                + (pipelined ? "'execution': 'Pipelined'," : "")
                + "'speculation': " + random.nextBoolean() + ", 'chaining': " + !world.oneIn(4) + ",";
        this.appends = !world.oneIn(3);
        this.maxRunningPods = pipelined ? SimulatedCluster.AMPLE_ROOM : 1 + random.nextInt(12);
        this.faults = random.nextInt(pipelined ? 8 : 14);
    }

    void run() {
        try {
            // Stages get on in any room. A region must wait until there is enough.
            job.cluster.crowd(pipelined ? random.nextInt(2) * random.nextInt(70_000) : Integer.MAX_VALUE);
            relabel(world.oneIn(4));
            // Faults are spread over a short life or a long one.
            int calm = 1 + random.nextInt(pipelined ? 50 : 25);
            while (!job.isDeleted() && (faults > 0 || !job.isAtRest())) {
                if (faults > 0 && (job.isAtRest() || world.oneIn(calm))) {
                    faults--;
                    fault();
                } else if (wish.contains("suspend") && world.oneIn(20)) {
                    wish("");
                }
                tick();
                if (faults == 0 && job.isAtRest() && label.startsWith(ToyDiamond.BROKEN)) {
                    relabel(false);
                }
            }
            job.delete();
            while (!job.sweep()) {
                tick();
            }
            audit.verify(appends);
        } finally {
            job.cluster.killAll();
        }
    }

    private void tick() {
        world.tick(() -> job.status);
        job.tick();
    }

    private void fault() {
        switch (random.nextInt(20)) {
            case 0, 1 -> relabel(world.oneIn(3));
            case 2 -> wish("'suspend': true,");
            case 3 -> wish(world.oneIn(3) ? "'activeDeadlineSeconds': 1," : wish);
            case 4 -> {
                if (world.oneIn(3)) {
                    job.delete();
                }
            }
            case 5 -> job.loseLedger();
            case 6, 7, 8 -> world.damage();
            default -> job.cluster.disturb();
        }
    }

    /** An edit of the last step, perhaps with new input, and perhaps with the annotation. */
    private void relabel(boolean broken) {
        label = (broken ? ToyDiamond.BROKEN : "edit") + ++edits;
        input += world.oneIn(3) ? 1 : 0;
        rerun = random.nextBoolean() ? label : rerun;
        audit.asked(label, input, rerun, wish(""));
    }

    private Request wish(String field) {
        wish = field;
        return job.apply(ToyDiamond.spec(label, appends, fields + wish), rerun, maxRunningPods);
    }
}
