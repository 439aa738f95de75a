package dev.dataflow.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dataflow.model.status.JobStatus;
import dev.dataflow.runner.duckdb.Budget;
import dev.dataflow.runner.duckdb.Database;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Ten times a pod's memory goes through it. This takes minutes and 25 GB of disk, so it runs only with -Dspill. */
@EnabledIfSystemProperty(named = "spill", matches = "true")
@Alone
class SpillE2E extends ClusterTest {
    private static final int ROWS = 21_000_000;

    /** 512 bytes that do not compress. */
    private static final String WIDE = "- generate: {rows: " + ROWS + "}\n- map: id, concat("
            + IntStream.range(0, 32)
                    .mapToObj(salt -> "hex(hash(hash(id), " + salt + ") | 1152921504606846976)")
                    .collect(joining(", "))
            + ") AS pad\n";

    private List<String> run(String steps) {
        Cluster.apply(Cluster.job(
                "spill",
                steps + "parallelism: 1\nretry: {maxAttempts: 1}\nrunner: {resources: {limits: {memory: 1Gi}}}"));
        await().atMost(Duration.ofMinutes(20))
                .until(() -> Cluster.awaitStatus("spill", any -> true).phase().isFinal());
        JobStatus status = Cluster.awaitSuccess("spill");
        return status.results() == null
                ? List.of()
                : status.results().get(0).rows().get(0);
    }

    @Test
    void anAggregate() {
        assertThat(
                        run(
                                WIDE
                                        + "- keyBy: pad\n- aggregate: count(*) AS copies\n- aggregate: sum(copies), sum(strlen(pad)) // 512\n- take: 1\n"))
                .containsExactly("" + ROWS, "" + ROWS);
    }

    @Test
    void aJoin() {
        assertThat(run(WIDE + "- {name: other, map: 'id, pad AS twin'}\n" + WIDE
                        + "- join: {with: other, using: id}\n- aggregate: count_if(pad = twin)\n- take: 1\n"))
                .containsExactly("" + ROWS);
    }

    @Test
    void aSort() {
        run(WIDE + "- sort: hash(id)\n- write: {path: " + dir + "/out}\n");

        try (Database database = new Database(Budget.share(1), "UTC")) {
            assertThat(database.strings(
                            "SELECT count(*) || ' ' || count_if(hash(id) < before) FROM (SELECT id, lag(hash(id)) OVER () AS before FROM '"
                                    + folder + "/out/*.parquet')"))
                    .containsExactly(ROWS + " 0");
        }
        Cluster.sh("rm -r " + folder.resolve("out"));
    }
}
