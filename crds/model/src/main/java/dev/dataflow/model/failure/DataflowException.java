package dev.dataflow.model.failure;

import java.util.function.Supplier;

/** Carries a {@link Failure} up to the place that reports it. */
public final class DataflowException extends RuntimeException {
    private final Failure failure;

    public DataflowException(Failure failure) {
        super(failure.message());
        this.failure = failure;
    }

    public DataflowException(FailureCode code, String detail) {
        this(Failure.of(code, detail));
    }

    public Failure failure() {
        return failure;
    }

    /** Runs work on behalf of a step, which gets the blame for whatever the work refuses. */
    public static <T> T inStep(String step, Supplier<T> work) {
        try {
            return work.get();
        } catch (DataflowException e) {
            throw new DataflowException(e.failure.inStep(step));
        }
    }
}
