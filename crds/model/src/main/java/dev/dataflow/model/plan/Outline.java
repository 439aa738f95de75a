package dev.dataflow.model.plan;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The operator's part of a run's analysis: the shape of the computation, without its SQL or its files. It comes from a
 * runner, so the operator checks it before use.
 *
 * @param nodes each after those that it reads, with its position as its id
 */
public record Outline(List<Node> nodes) {
    /** Bytes of input that make one task, when the job sets no parallelism. */
    public static final long BYTES_PER_TASK = 512L << 20;

    /** The primitive that a node runs. */
    public enum Kind {
        SOURCE,
        SELECT,
        AGGREGATE,
        /** Any operator with two sides: a join, an intersection or a difference. */
        JOIN,
        PER_KEY,
        SORT,
        LIMIT,
        /** Checks every row, so the run waits for it as for a sink. */
        ASSERT,
        SINK,
        /** Stores its rows for other runs, and passes them on. */
        CACHE,
        /** Remembers a stream's rows by their keys. Its exchange is never dropped, since that is how its state is divided. */
        STATE,
        /** SQL of a shape that cannot be spread, which runs in one task. */
        OPAQUE;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One operator.
     *
     * @param size for a source
     * @param streaming whether it runs for as long as the job's stream does: what an unbounded source reaches, and every sink
     * @param note what {@code explain} says about it
     */
    public record Node(
            int id,
            String step,
            Kind kind,
            List<Link> inputs,
            @Nullable Size size,
            boolean streaming,
            @Nullable String note) {}

    /** How much a source holds, and how many tasks can share it. */
    public record Size(long bytes, int maxTasks) {}

    /**
     * The rows that a node takes from another.
     *
     * @param id unique in the outline
     * @param needs how the rows must be spread over the node's tasks
     * @param keys for hash and range; equal keys anywhere in the outline stand for equal values of a row
     * @param blocks whether the node can do nothing with its other inputs before it has all of this one: a join's build side
     */
    public record Link(int id, int from, Partitioner needs, List<String> keys, boolean blocks) {}

    public boolean isStream() {
        return nodes.stream().anyMatch(Node::streaming);
    }

    /** Whether one task is enough for all the input, and can come to its end. */
    public boolean isSmall() {
        return !isStream()
                && nodes.stream()
                                .mapToDouble(node ->
                                        node.size() == null ? 0 : node.size().bytes())
                                .sum()
                        <= BYTES_PER_TASK;
    }
}
