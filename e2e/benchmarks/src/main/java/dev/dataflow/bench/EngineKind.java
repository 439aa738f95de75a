package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** The engines that can be asked for, in the order of the report's columns. */
enum EngineKind {
    CLUSTER,
    CLI,
    SPARK,
    DUCKDB;

    /** Fails now, before any data is generated, if the engine cannot run. */
    Engine prepare(Path projectRoot) throws IOException, InterruptedException {
        return switch (this) {
            case CLUSTER -> ClusterEngine.connect();
            case CLI -> CliEngine.build(projectRoot);
            case SPARK -> new SparkEngine();
            case DUCKDB -> new DuckDbEngine();
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
