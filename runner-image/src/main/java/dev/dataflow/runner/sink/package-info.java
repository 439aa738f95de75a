/**
 * Where a job's rows end: the checks of a write step's folder, the files that tasks stage for it, and the rows of take
 * steps.
 */
@NullMarked
package dev.dataflow.runner.sink;

import org.jspecify.annotations.NullMarked;
