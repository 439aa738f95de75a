/** The status of a DataflowJob, as users read it. Its size does not grow with the number of tasks. */
@NullMarked
package dev.dataflow.model.status;

import org.jspecify.annotations.NullMarked;
