package dev.dataflow.core.jobgraph;

import java.util.List;

/**
 * A job's chains, and the data sets between them.
 *
 * @param vertices each after those that it reads, with ids from 1
 */
public record JobGraph(List<JobVertex> vertices) {}
