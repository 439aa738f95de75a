/**
 * The scheduler: one pure function from a job, its ledger, the attempts that are seen and the time, to the next ledger
 * and the attempts to start and remove. Its caller stores the ledger before it acts on the rest.
 */
@NullMarked
package dev.dataflow.core.schedule;

import org.jspecify.annotations.NullMarked;
