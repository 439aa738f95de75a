/**
 * The benchmark harness: it makes the data, times each workload on each engine, and checks every answer against
 * DuckDB's. It shares no code with the product, so that a mistake there cannot also shape the expected answer.
 */
@NullMarked
package dev.dataflow.bench;

import org.jspecify.annotations.NullMarked;
