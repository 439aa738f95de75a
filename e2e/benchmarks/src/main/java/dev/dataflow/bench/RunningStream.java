package dev.dataflow.bench;

import java.io.Closeable;
import java.io.IOException;

/** A stream that was started. Closing it leaves nothing running. */
interface RunningStream extends Closeable {
    /** The {@link System#nanoTime()} just before its process was started or its job applied. */
    long startNanos();

    /** Ends the benchmark if the stream has ended, with the reason. */
    void requireRunning() throws IOException, InterruptedException;

    /** Stops it in good order, and gives what it cost beside these seconds. */
    Measurement stop(double seconds) throws IOException, InterruptedException;
}
