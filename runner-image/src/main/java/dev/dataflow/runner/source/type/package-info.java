/**
 * Column types: which one holds every value of a column, and the conversions that refuse to lose anything.
 */
@NullMarked
package dev.dataflow.runner.source.type;

import org.jspecify.annotations.NullMarked;
