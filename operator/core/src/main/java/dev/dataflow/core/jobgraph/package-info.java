/**
 * The second layer of a plan: operators chained into vertices, so that rows go through the shared volume only where
 * they must change task.
 */
@NullMarked
package dev.dataflow.core.jobgraph;

import org.jspecify.annotations.NullMarked;
