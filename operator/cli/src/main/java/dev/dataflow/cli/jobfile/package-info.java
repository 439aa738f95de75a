/** Reads a job's YAML as kubectl and the API server would, and refuses what they would refuse, with the line. */
@NullMarked
package dev.dataflow.cli.jobfile;

import org.jspecify.annotations.NullMarked;
