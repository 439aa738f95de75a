/**
 * What the tasks of a pipelined region hand each other. They go in step: each makes its segment of a number from the
 * segments of that number of all its inputs, so a barrier is always aligned, and no graph can deadlock.
 */
@NullMarked
package dev.dataflow.runner.segment;

import org.jspecify.annotations.NullMarked;
