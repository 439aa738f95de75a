/** The dataflow command. Results go to stdout, and progress and errors to stderr. */
@NullMarked
package dev.dataflow.cli;

import org.jspecify.annotations.NullMarked;
