/** One attempt at one task, from its assignment to its report. A pod runs one, and the CLI many. */
@NullMarked
package dev.dataflow.runner.task;

import org.jspecify.annotations.NullMarked;
