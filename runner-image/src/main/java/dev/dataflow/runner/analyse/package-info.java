/**
 * Turns bound steps into operators. DuckDB optimises each step and exports its plan as regular SQL; this package reads
 * that into primitives, and says between which of them rows must be exchanged. Columns get ids that are unique in the
 * job, and keep them for as long as their values do not change.
 */
@NullMarked
package dev.dataflow.runner.analyse;

import org.jspecify.annotations.NullMarked;
