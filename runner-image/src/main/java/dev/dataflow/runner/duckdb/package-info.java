/**
 * The embedded DuckDB: its settings, its errors, its parser's tree and its types, and the one place that quotes names
 * and values.
 */
@NullMarked
package dev.dataflow.runner.duckdb;

import org.jspecify.annotations.NullMarked;
