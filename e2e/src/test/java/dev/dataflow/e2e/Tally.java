package dev.dataflow.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A job of two stages whose first can be made slow, and what it writes when nothing disturbs it. */
final class Tally {
    static final List<String> UNDISTURBED = runAlone();

    private Tally() {}

    /** Each of up to four tasks of the first stage pauses. The write's mapping is open to more fields after the path. */
    static String steps(String out, int pauseMillis) {
        return """
                - generate: {rows: 20000}
                - filter: if(id %% 5000 = 0, sleep_ms(%d), NULL) IS NULL
                - keyBy: id %% 100 AS k
                - aggregate: count(*) AS total, sum(id) AS ids
                - write: {format: csv, path: %s}
                """.formatted(pauseMillis, out);
    }

    private static List<String> runAlone() {
        try {
            Path folder = Cluster.newFolder();
            Path file = Files.writeString(folder.resolve("job.yaml"), Cluster.job("alone", steps("out", 0)));
            CommandLine.dataflow("run", file);
            List<String> rows = Cluster.csvRows(folder.resolve("out"));
            assertThat(rows).hasSize(100).contains("0,200,1990000");
            return rows;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
