/**
 * The file formats. Each surveys its files once for a job, and describes every file by a layout that can read it.
 */
@NullMarked
package dev.dataflow.runner.source.format;

import org.jspecify.annotations.NullMarked;
