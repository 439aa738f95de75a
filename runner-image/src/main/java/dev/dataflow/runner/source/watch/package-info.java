/**
 * Watches a folder for a stream: which files are there, how far each has been read, and how that knowledge passes
 * through a checkpoint whose size does not grow with their number.
 */
@NullMarked
package dev.dataflow.runner.source.watch;

import org.jspecify.annotations.NullMarked;
