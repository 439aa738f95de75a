/**
 * The files that a task may touch: how users' paths resolve, where scratch files lie, and the few file operations that
 * the commit protocol is built on.
 */
@NullMarked
package dev.dataflow.runner.volume;

import org.jspecify.annotations.NullMarked;
