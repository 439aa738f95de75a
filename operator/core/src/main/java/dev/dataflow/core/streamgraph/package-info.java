/**
 * The first layer of a plan: a node for each operator, with its parallelism, and an edge for each flow of rows, with
 * its partitioner. union, keyBy and rebalance are edges here, not nodes.
 */
@NullMarked
package dev.dataflow.core.streamgraph;

import org.jspecify.annotations.NullMarked;
