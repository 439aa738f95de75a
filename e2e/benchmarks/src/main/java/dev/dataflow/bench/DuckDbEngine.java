package dev.dataflow.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** DuckDB in one process, timed over the query alone: the limit for an engine that is built on it. */
final class DuckDbEngine implements Engine {
    @Override
    public Measurement run(Trial trial, long expectedRows) throws IOException, InterruptedException {
        Path folder = trial.workspace().folder();
        StringBuilder script = new StringBuilder();
        for (Input input : trial.workload().inputs()) {
            script.append(input.duckDbView(trial.workspace().folderOf(input))).append(";\n");
        }
        Files.createDirectory(trial.output());
        script.append("COPY (%s) TO %s".formatted(trial.workload().duckDbQuery(), destination(trial)));

        Path scriptFile = Files.writeString(folder.resolve("script.sql"), script);
        Path secondsFile = folder.resolve("seconds");
        Measurement process = Command.java(
                        DuckDbMain.class, List.of(), List.of(scriptFile.toString(), secondsFile.toString()), folder)
                .measure();
        return new Measurement(Double.parseDouble(Files.readString(secondsFile)), process.peakMib(), List.of());
    }

    private static String destination(Trial trial) {
        List<String> columns = trial.workload().partitionBy();
        return columns.isEmpty()
                ? Duck.text(trial.output().resolve("part-0.parquet")) + " (FORMAT parquet)"
                : Duck.text(trial.output()) + " (FORMAT parquet, PARTITION_BY ("
                        + columns.stream().map(Duck::name).collect(joining(", ")) + "))";
    }
}
