package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.launcher.JavaModuleOptions;

/** Spark in local mode on all cores, as a whole process. */
final class SparkEngine implements Engine {
    /** The default of 200 suits a cluster, and here would only add tasks. */
    private static final int PARTITIONS_PER_CORE = 4;

    @Override
    public Measurement run(Trial trial, long expectedRows) throws IOException, InterruptedException {
        Workload workload = trial.workload();
        List<String> arguments = new ArrayList<>(
                List.of(trial.output().toString(), String.join(",", workload.partitionBy()), workload.peerQuery()));
        for (Input input : workload.inputs()) {
            arguments.addAll(List.of(
                    input.name(),
                    input.format(),
                    trial.workspace().folderOf(input).toString()));
        }
        Path folder = trial.workspace().folder();
        return Command.java(SparkMain.class, options(folder), arguments, folder).measure();
    }

    private static List<String> options(Path scratch) {
        // What spark-submit would pass, without the cost of its launcher's JVM.
        List<String> options = new ArrayList<>(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        options.addAll(List.of(
                "-Xmx" + Machine.peerHeapMib() + "m",
                // A batch job wants throughput, not the default collector's short pauses.
                "-XX:+UseParallelGC",
                "-Dspark.master=local[" + Machine.cores() + "]",
                "-Dspark.sql.shuffle.partitions=" + PARTITIONS_PER_CORE * Machine.cores(),
                "-Dspark.sql.autoBroadcastJoinThreshold=64m",
                "-Dspark.sql.session.timeZone=UTC",
                "-Dspark.local.dir=" + scratch,
                "-Dspark.ui.enabled=false",
                "-Dspark.driver.host=127.0.0.1",
                "-Dspark.driver.bindAddress=127.0.0.1"));
        return options;
    }
}
