package dev.dataflow.runner.volume;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Paces a loop that waits on the volume: briskly at first, and more slowly the longer nothing happens. */
public final class Polls {
    private static final Duration SHORTEST = Duration.ofMillis(1);
    private static final Duration LONGEST = Duration.ofMillis(32);

    private final Volume volume;
    private final Scratch scratch;
    private Duration next = SHORTEST;

    public Polls(Volume volume, Scratch scratch) {
        this.volume = volume;
        this.scratch = scratch;
    }

    /** Waits a little, and fails if the run's files have been removed. */
    public void pause() {
        if (next.compareTo(LONGEST) < 0) {
            next = next.multipliedBy(2);
        } else if (!volume.exists(scratch.runFolder())) {
            throw stopped();
        }
        volume.pause(next);
    }

    /** Something has happened. */
    public void reset() {
        next = SHORTEST;
    }

    public void until(BooleanSupplier condition, BooleanSupplier stopped) {
        reset();
        while (!stopped.getAsBoolean()) {
            if (condition.getAsBoolean()) {
                return;
            }
            pause();
        }
        throw stopped();
    }

    public static DataflowException stopped() {
        return new DataflowException(FailureCode.POD_LOST, "the task was stopped");
    }
}
