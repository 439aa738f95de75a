/**
 * What is refused before any work: a pipeline whose steps do not form a sound graph, and an outline that does not fit
 * its pipeline.
 */
@NullMarked
package dev.dataflow.core.check;

import org.jspecify.annotations.NullMarked;
