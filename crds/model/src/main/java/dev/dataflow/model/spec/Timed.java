package dev.dataflow.model.spec;

import org.jspecify.annotations.Nullable;

/** A source whose rows may have an event time. */
public interface Timed {
    @Nullable
    String eventTime();

    @Nullable
    String maxDelay();

    @Nullable
    String idleTimeout();

    @Nullable
    String lateRows();
}
