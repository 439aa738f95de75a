/**
 * Rows between stages, as Parquet files on the shared volume. A link with a few buckets has a file for each producer
 * and bucket. With many buckets, or with ranges, a producer writes one file sorted by a routing column, and a
 * consumer's filter on it skips the row groups of the others. Rows that may go anywhere are one plain file, of which
 * each consumer takes a slice.
 */
@NullMarked
package dev.dataflow.runner.exchange;

import org.jspecify.annotations.NullMarked;
