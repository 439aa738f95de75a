/** Runs a job on this machine: the scheduler's attempts become threads instead of pods. */
@NullMarked
package dev.dataflow.cli.local;

import org.jspecify.annotations.NullMarked;
