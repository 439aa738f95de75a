/**
 * Cuts text into rows and fields, for DuckDB to type. Its own CSV reader cannot start at an offset, keep a broken row's
 * text, or take two kinds of line end in one file.
 */
@NullMarked
package dev.dataflow.runner.source.row;

import org.jspecify.annotations.NullMarked;
