package dev.dataflow.model.failure;

/** Whose fault a failure is, and so whether another attempt can help. */
public enum FailureClass {
    /** Wrong SQL, data or settings: never retried. */
    USER,
    /** A lost pod, node or volume: retried, on a budget of its own. */
    INFRASTRUCTURE,
    /** The task did not fit its memory: retried with twice as much, up to {@code retry.maxAttempts}. */
    MEMORY,
    /** A parent's committed output is gone or damaged: the parent runs again. */
    LOST_INPUT,
    /** A fault of Dataflow, or a crash with no known cause: retried up to {@code retry.maxAttempts}. */
    BUG
}
