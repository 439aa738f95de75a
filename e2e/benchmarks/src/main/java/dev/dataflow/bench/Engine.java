package dev.dataflow.bench;

import java.io.IOException;

/** A way to run a workload and to time it. */
interface Engine extends Placed {
    /**
     * Leaves the answer as Parquet files in the trial's output, and nothing running.
     *
     * @param expectedRows those of the answer, which tell when a stream has caught up
     */
    Measurement run(Trial trial, long expectedRows) throws IOException, InterruptedException;
}
