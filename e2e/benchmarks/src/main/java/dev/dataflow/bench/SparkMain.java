package dev.dataflow.bench;

import java.util.Map;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The process that {@link SparkEngine} times. Its settings come as system properties. */
public final class SparkMain {
    private SparkMain() {}

    /** Takes the output folder, its partition columns, the query, and then each input's name, format and folder. */
    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder().appName("dataflow-bench").getOrCreate();
        try {
            for (int i = 3; i < arguments.length; i += 3) {
                spark.read()
                        .format(arguments[i + 1])
                        .options(Map.of("header", "true", "inferSchema", "true", "recursiveFileLookup", "true"))
                        .load(arguments[i + 2])
                        .createOrReplaceTempView(arguments[i]);
            }
            DataFrameWriter<Row> writer = spark.sql(arguments[2]).write();
            if (!arguments[1].isEmpty()) {
                writer = writer.partitionBy(arguments[1].split(",", -1));
            }
            writer.parquet(arguments[0]);
        } finally {
            spark.stop();
        }
    }
}
