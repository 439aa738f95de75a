package dev.dataflow.bench;

import java.util.List;

/**
 * One computation, written for each engine.
 *
 * @param sorted whether the order of the rows is part of the answer
 * @param partitionBy the columns by which the output is split into folders
 * @param peerQuery for Spark, or for Flink if it is a stream
 */
record Workload(
        String name,
        List<Input> inputs,
        boolean sorted,
        List<String> partitionBy,
        JobTemplate job,
        String duckDbQuery,
        String peerQuery) {}
