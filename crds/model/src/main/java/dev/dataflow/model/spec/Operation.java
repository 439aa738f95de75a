package dev.dataflow.model.spec;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a step can do. Each is one field of {@link Step}. */
public enum Operation {
    READ("read", Role.SOURCE, Step::read),
    GENERATE("generate", Role.SOURCE, Step::generate),
    MAP("map", Role.ROW_WISE, Step::map),
    EXTEND("extend", Role.ROW_WISE, Step::extend),
    FLAT_MAP("flatMap", Role.ROW_WISE, Step::flatMap),
    FILTER("filter", Role.ROW_WISE, Step::filter),
    ASSERT("assert", Role.ROW_WISE, Step::assertion),
    UNION("union", Role.EDGE, Step::union),
    KEY_BY("keyBy", Role.EDGE, Step::keyBy),
    REBALANCE("rebalance", Role.EDGE, Step::rebalance),
    WINDOW("window", Role.EDGE, Step::window),
    AGGREGATE("aggregate", Role.ACROSS_ROWS, Step::aggregate),
    DISTINCT("distinct", Role.RELATIONAL, Step::distinct),
    JOIN("join", Role.RELATIONAL, Step::join),
    SQL("sql", Role.RELATIONAL, Step::sql),
    SORT("sort", Role.ACROSS_ROWS, Step::sort),
    LIMIT("limit", Role.ACROSS_ROWS, Step::limit),
    WRITE("write", Role.SINK, Step::write),
    TAKE("take", Role.SINK, Step::take);

    /** The part that an operation plays in the graph. */
    public enum Role {
        SOURCE,
        /** Turns each row into rows of its own, and so keeps their order. */
        ROW_WISE,
        /** Only says where rows go or how they are grouped: an edge of the StreamGraph, not a node. */
        EDGE,
        /** Works on all rows together, which a user who wrote a keyBy above it would not expect. */
        ACROSS_ROWS,
        /** Any other that relates rows to each other. */
        RELATIONAL,
        SINK
    }

    private interface Field {
        @Nullable
        Object of(Step step);
    }

    private final String field;
    private final Role role;

    @SuppressWarnings("ImmutableEnumChecker") // a method reference
    private final Field value;

    Operation(String field, Role role, Field value) {
        this.field = field;
        this.role = role;
        this.value = value;
    }

    /** The operations that a step sets; exactly one in a valid step. */
    public static List<Operation> of(Step step) {
        return Stream.of(values())
                .filter(operation -> operation.value.of(step) != null)
                .toList();
    }

    public Object valueIn(Step step) {
        return requireNonNull(value.of(step));
    }

    public Role role() {
        return role;
    }

    @Override
    public String toString() {
        return field;
    }
}
