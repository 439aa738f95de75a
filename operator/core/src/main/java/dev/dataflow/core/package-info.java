/**
 * The compiler and the scheduler, as pure functions over immutable records: no client, files, clock or SQL. The
 * operator and the CLI both run on this, and differ only in how they start a task.
 */
@NullMarked
package dev.dataflow.core;

import org.jspecify.annotations.NullMarked;
