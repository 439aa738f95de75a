package dev.dataflow.core.jobgraph;

/** A vertex's reading of a data set. */
public record JobEdge(IntermediateDataSet source, int consumer) {}
