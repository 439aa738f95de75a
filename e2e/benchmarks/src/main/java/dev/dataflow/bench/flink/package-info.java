/**
 * What runs in Flink's process, where only Flink is on the class path: the entry point, and a connector that gives SQL
 * the two things that Flink's own file connector lacks, files in order and lookups.
 */
@NullMarked
package dev.dataflow.bench.flink;

import org.jspecify.annotations.NullMarked;
