/** A job's status, as a function of its ledger and of the attempts that are seen. */
@NullMarked
package dev.dataflow.core.status;

import org.jspecify.annotations.NullMarked;
