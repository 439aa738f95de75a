/**
 * The meaning of each step, as one SELECT over stand-ins for its inputs, and the forward pass that binds those to find
 * every step's columns.
 */
@NullMarked
package dev.dataflow.runner.step;

import org.jspecify.annotations.NullMarked;
