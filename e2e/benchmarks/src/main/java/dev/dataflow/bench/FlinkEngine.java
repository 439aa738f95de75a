package dev.dataflow.bench;

import dev.dataflow.bench.flink.FlinkMain;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Flink's SQL in one process on all cores, with a class path of its own. */
record FlinkEngine(String classPath) implements StreamEngine {
    /** The tables of every workload. Flink opens only those that a query reads. */
    private static final String TABLES = """
            CREATE TABLE events (
                id BIGINT, ts TIMESTAMP(3), shop STRING, customer BIGINT, product BIGINT, amount BIGINT,
                arrival AS PROCTIME(),
                WATERMARK FOR ts AS ts - INTERVAL '5' SECOND
            ) WITH ('connector' = 'folder', 'format' = 'json', 'path' = %s, 'watch' = '100ms');
            CREATE TABLE products (product BIGINT, category STRING, price BIGINT)
            WITH ('connector' = 'folder', 'format' = 'json', 'path' = %s);
            """;

    /** Downloads Flink, unless Maven has it. */
    static FlinkEngine fetch(Path projectRoot) throws IOException, InterruptedException {
        Path module = projectRoot.resolve("e2e/benchmarks");
        new Command("mvn", List.of("mvn", "-B", "-q", "dependency:build-classpath"), module.resolve("flink")).run();
        return new FlinkEngine(module.resolve("target/classes")
                + File.pathSeparator
                + Files.readString(module.resolve("flink/target/classpath")).strip());
    }

    @Override
    public RunningStream start(Trial trial) throws IOException {
        Path folder = trial.workspace().folder();
        Path scratch = Files.createDirectory(folder.resolve("flink-" + trial.number()));
        Path script = Files.writeString(
                scratch.resolve("script.sql"),
                settings(trial, scratch)
                        + TABLES.formatted(Duck.text(folder.resolve("events")), Duck.text(folder.resolve("products")))
                        + trial.workload().peerQuery());
        List<String> options = List.of(
                "-Xms" + Machine.peerHeapMib() / 2 + "m",
                "-Xmx" + Machine.peerHeapMib() + "m",
                "-XX:+UseParallelGC",
                "-Djava.io.tmpdir=" + scratch,
                "-Duser.timezone=UTC",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
        return new ProcessStream(Command.java(
                FlinkMain.class,
                classPath,
                options,
                List.of(script.toString(), trial.output().toString()),
                folder));
    }

    private static String settings(Trial trial, Path scratch) {
        return """
                SET 'parallelism.default' = '%s';
                SET 'execution.checkpointing.interval' = '%s';
                SET 'execution.checkpointing.dir' = '%s';
                SET 'execution.checkpointing.mode' = 'EXACTLY_ONCE';
                SET 'restart-strategy.type' = 'none';
                SET 'state.backend.type' = 'hashmap';
                SET 'pipeline.object-reuse' = 'true';
                SET 'taskmanager.memory.managed.size' = '%sm';
                SET 'rest.address' = '127.0.0.1';
                SET 'rest.bind-address' = '127.0.0.1';
                SET 'jobmanager.rpc.address' = '127.0.0.1';
                SET 'jobmanager.bind-host' = '127.0.0.1';
                SET 'taskmanager.host' = '127.0.0.1';
                SET 'taskmanager.bind-host' = '127.0.0.1';
                """.formatted(
                        Machine.cores(),
                        trial.workload().job().checkpointInterval(),
                        scratch.resolve("checkpoints").toUri(),
                        256 * Machine.cores());
    }
}
