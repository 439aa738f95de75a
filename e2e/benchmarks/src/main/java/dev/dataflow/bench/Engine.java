package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** A way to run a workload and to time it. */
interface Engine {
    /** The folder for its workspaces, if it cannot reach every one. */
    default Optional<Path> volume() {
        return Optional.empty();
    }

    /** Leaves the answer as Parquet files in the trial's output, and nothing running. */
    Measurement run(Trial trial) throws IOException, InterruptedException;
}
