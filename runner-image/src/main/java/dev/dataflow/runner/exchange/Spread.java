package dev.dataflow.runner.exchange;

import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.runner.duckdb.SortKey;
import java.util.List;

/**
 * How an operator needs its rows spread over its tasks.
 *
 * @param keys the columns of a hash partitioning
 * @param order the sort order of a range partitioning
 */
public record Spread(Partitioner partitioner, List<String> keys, List<SortKey> order) {
    public static final Spread ANY = new Spread(Partitioner.FORWARD, List.of(), List.of());
    public static final Spread EVENLY = new Spread(Partitioner.REBALANCE, List.of(), List.of());
    public static final Spread EVERYWHERE = new Spread(Partitioner.BROADCAST, List.of(), List.of());
    public static final Spread GATHERED = new Spread(Partitioner.GATHER, List.of(), List.of());

    /** Equal keys together; with no keys, all rows are equal. */
    public static Spread by(List<String> keys) {
        return keys.isEmpty()
                ? GATHERED
                : new Spread(Partitioner.HASH, keys.stream().distinct().toList(), List.of());
    }

    public static Spread inRanges(List<SortKey> order) {
        return order.isEmpty() ? ANY : new Spread(Partitioner.RANGE, List.of(), order);
    }
}
