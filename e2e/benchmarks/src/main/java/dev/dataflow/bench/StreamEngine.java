package dev.dataflow.bench;

import java.io.IOException;

/** A way to run a workload that never ends by itself. */
interface StreamEngine extends Placed {
    /** The stream publishes Parquet files named {@code part-*} in the trial's output. */
    RunningStream start(Trial trial) throws IOException, InterruptedException;
}
