/** A compiled plan as text, JSON and pictures. */
@NullMarked
package dev.dataflow.core.explain;

import org.jspecify.annotations.NullMarked;
