/**
 * A stream's coordinator: it hands out input in rounds, advances the watermarks, completes checkpoints and publishes
 * them.
 */
@NullMarked
package dev.dataflow.runner.stream;

import org.jspecify.annotations.NullMarked;
