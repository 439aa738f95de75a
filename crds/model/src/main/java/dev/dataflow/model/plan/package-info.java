/**
 * What the operator and runners tell each other about a run: the checked pipeline, the outline of its analysis, and
 * each task's assignment.
 */
@NullMarked
package dev.dataflow.model.plan;

import org.jspecify.annotations.NullMarked;
