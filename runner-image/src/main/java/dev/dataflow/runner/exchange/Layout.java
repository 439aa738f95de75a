package dev.dataflow.runner.exchange;

import dev.dataflow.model.plan.Partitioner;

/** How a link's rows lie in a producer's files. Both ends work it out from what the scheduler told them. */
enum Layout {
    /** One file. */
    PLAIN,
    /** A file for each bucket that has rows. */
    BUCKET_FILES,
    /** One file, sorted by the bucket in the routing column. */
    SORTED_BUCKETS,
    /** One file, sorted by the binary sort key in the routing column. */
    SORTED_KEYS;

    static final String ROUTE = "route";

    /** Bounds the files of an exchange, and those that a producer has open. */
    static final int MAX_FILES_PER_PRODUCER = 64;

    static Layout of(Partitioner partitioner, int buckets) {
        if (buckets == 1) {
            return PLAIN;
        }
        return switch (partitioner) {
            case FORWARD, REBALANCE, BROADCAST, GATHER -> PLAIN;
            case HASH -> buckets <= MAX_FILES_PER_PRODUCER ? BUCKET_FILES : SORTED_BUCKETS;
            case RANGE -> SORTED_KEYS;
        };
    }
}
