/**
 * The spec of a DataflowJob, exactly as users write it. The annotations here are the one statement of each field's
 * documentation and limits: the CRD is generated from them, and the CLI checks a file against them.
 */
@NullMarked
package dev.dataflow.model.spec;

import org.jspecify.annotations.NullMarked;
