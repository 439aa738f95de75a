package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** The engines that can be asked for, in the order of the report's columns. */
enum EngineKind {
    CLUSTER,
    CLI,
    SPARK,
    FLINK,
    DUCKDB;

    /** Fails now, before any data is generated, if the engine cannot run. */
    Engine prepare(Path projectRoot) throws IOException, InterruptedException {
        return switch (this) {
            case CLUSTER -> ClusterEngine.connect();
            case CLI -> CliEngine.build(projectRoot);
            case SPARK -> new SparkEngine();
            case DUCKDB -> new DuckDbEngine();
            case FLINK -> throw new BenchException("flink runs only in e2e/bench streams");
        };
    }

    /** As {@link #prepare}. */
    StreamEngine prepareForStreams(Path projectRoot) throws IOException, InterruptedException {
        return switch (this) {
            case CLUSTER -> ClusterEngine.connect();
            case CLI -> CliEngine.build(projectRoot);
            case FLINK -> FlinkEngine.fetch(projectRoot);
            case SPARK, DUCKDB -> throw new BenchException(this + " does not run in e2e/bench streams");
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
