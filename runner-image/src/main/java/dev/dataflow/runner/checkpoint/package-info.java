/** A stream's checkpoints on the volume: what one holds, who may add the next, and the publishing of its files. */
@NullMarked
package dev.dataflow.runner.checkpoint;

import org.jspecify.annotations.NullMarked;
