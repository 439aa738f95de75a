/**
 * The results of steps with {@code cache}, which outlive their jobs on the shared volume. Each task commits its own
 * piece of one, first attempt wins, and a result counts once all its pieces are there.
 */
@NullMarked
package dev.dataflow.runner.cache;

import org.jspecify.annotations.NullMarked;
