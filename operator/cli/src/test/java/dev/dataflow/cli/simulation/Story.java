package dev.dataflow.cli.simulation;

/** The kinds of job that are simulated. */
enum Story {
    STAGES(150),
    PIPELINED(20),
    STREAM(30);

    /** How many run by default. */
    final int seeds;

    Story(int seeds) {
        this.seeds = seeds;
    }

    void tell(World world) {
        if (this == STREAM) {
            new StreamSimulation(world).run();
        } else {
            new BatchSimulation(world, this == PIPELINED).run();
        }
    }
}
