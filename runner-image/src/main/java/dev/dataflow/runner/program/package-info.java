/**
 * The result of a run's analysis: the SQL of every operator, and the pinned sources. The plan task commits it to the
 * volume, and every other task reads it there.
 */
@NullMarked
package dev.dataflow.runner.program;

import org.jspecify.annotations.NullMarked;
