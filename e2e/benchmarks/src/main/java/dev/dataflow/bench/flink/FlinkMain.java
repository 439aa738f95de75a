package dev.dataflow.bench.flink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;

/** The process that is timed. It runs until it is told to end. */
public final class FlinkMain {
    /** The last file of a backlog, whose one event is in no answer and may therefore be read many times. */
    public static final String CLOSING_FILE = "last.json";

    private static final Pattern SETTING = Pattern.compile("^SET '(.+)' = '(.*)';$", Pattern.MULTILINE);

    private FlinkMain() {}

    /**
     * Takes the file of a script and the output folder. The script has lines of {@code SET}, as in Flink's SQL client,
     * statements that end with a semicolon and their line, and last the query.
     */
    public static void main(String[] arguments) throws IOException {
        Matcher settings = SETTING.matcher(Files.readString(Path.of(arguments[0])));
        Configuration configuration = new Configuration();
        settings.results().forEach(setting -> configuration.setString(setting.group(1), setting.group(2)));
        String[] statements = settings.replaceAll("").split(";\n", -1);
        try {
            run(configuration, statements, arguments[1]);
        } catch (ExecutionException | InterruptedException | RuntimeException e) {
            e.printStackTrace(System.err);
        }
        // Flink's threads would keep the process alive after a failure.
        System.exit(1);
    }

    private static void run(Configuration configuration, String[] statements, String output)
            throws ExecutionException, InterruptedException {
        TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.newInstance()
                .inStreamingMode()
                .withConfiguration(configuration)
                .build());
        for (int i = 0; i < statements.length - 1; i++) {
            tables.executeSql(statements[i]);
        }
        tables.sqlQuery(statements[statements.length - 1])
                .executeInsert(TableDescriptor.forConnector("filesystem")
                        .option("path", output)
                        .format("parquet")
                        .option("parquet.compression", "SNAPPY")
                        .option("parquet.utc-timezone", "true")
                        .option("parquet.write.int64.timestamp", "true")
                        .option("parquet.timestamp.time.unit", "micros")
                        .build())
                .await();
    }
}
