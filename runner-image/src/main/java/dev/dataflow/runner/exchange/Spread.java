package dev.dataflow.runner.exchange;

import static java.util.stream.Collectors.joining;

import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.duckdb.Sql;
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

    /** The bucket, from 0, of a row of a hash partitioning. */
    public String bucket(String table, int buckets) {
        // Hashed once more, or all of a bucket's rows would share the low bits that the consumer's hash table uses.
        String hash = keys.stream().map(key -> table + "." + Sql.name(key)).collect(joining(", ", "hash(hash(", "))"));
        return Sql.cast(hash + " % " + buckets, "INTEGER");
    }

    public static Spread inRanges(List<SortKey> order) {
        return order.isEmpty() ? ANY : new Spread(Partitioner.RANGE, List.of(), order);
    }
}
