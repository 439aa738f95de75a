/**
 * The third layer of a plan: each vertex as its parallel tasks, and each data set as the partitions that they write.
 * Tasks, partitions and edges are views computed on demand, so an M x N exchange costs no M x N objects.
 */
@NullMarked
package dev.dataflow.core.executiongraph;

import org.jspecify.annotations.NullMarked;
