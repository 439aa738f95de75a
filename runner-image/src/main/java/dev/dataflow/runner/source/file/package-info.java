/**
 * Input files as bytes and lines: which there are, whether they changed, and which parts of them a task reads.
 */
@NullMarked
package dev.dataflow.runner.source.file;

import org.jspecify.annotations.NullMarked;
