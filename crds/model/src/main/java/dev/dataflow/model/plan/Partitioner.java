package dev.dataflow.model.plan;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Which of a consumer's tasks get a producer's row. */
public enum Partitioner {
    /** The task with the same index. As a requirement: any task will do. */
    FORWARD,
    /** Any, so that each gets as many. */
    REBALANCE,
    /** The same for equal keys. */
    HASH,
    /** By sort order: task 0 gets the first rows. */
    RANGE,
    /** All of them. */
    BROADCAST,
    /** The only one. */
    GATHER;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
