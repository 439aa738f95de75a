/** Failures as data. Each has a stable code, whose class decides whether the task is tried again. */
@NullMarked
package dev.dataflow.model.failure;

import org.jspecify.annotations.NullMarked;
