package dev.dataflow.core.schedule;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Base64;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable set of task indexes, stored as a bitmap in Base64. */
public final class TaskSet {
    static final TaskSet EMPTY = new TaskSet(new BitSet());

    private final BitSet bits;

    private TaskSet(BitSet bits) {
        this.bits = bits;
    }

    @JsonCreator
    static TaskSet parse(String text) {
        return new TaskSet(BitSet.valueOf(Base64.getDecoder().decode(text)));
    }

    TaskSet with(int task, boolean member) {
        BitSet changed = (BitSet) bits.clone();
        changed.set(task, member);
        return new TaskSet(changed);
    }

    boolean contains(int task) {
        return bits.get(task);
    }

    IntStream stream() {
        return bits.stream();
    }

    public int size() {
        return bits.cardinality();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TaskSet set && bits.equals(set.bits);
    }

    @Override
    public int hashCode() {
        return bits.hashCode();
    }

    @JsonValue
    @Override
    public String toString() {
        return Base64.getEncoder().encodeToString(bits.toByteArray());
    }
}
