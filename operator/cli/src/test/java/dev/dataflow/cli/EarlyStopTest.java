package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.Json;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A take or a limit reads no more than it needs. */
class EarlyStopTest {
    /** Reading all of these rows fails, instead of taking for ever. */
    private static final String ENDLESS = """
            - generate: {rows: 1000000000000}
            - map: if(id % 250000000000 = 100000000, error('read too far'), id) AS id
            """;

    private Cli cli;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        cli = new Cli(folder);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "- take: 5",
                "- filter: id % 1000 = 7\n- flatMap: unnest([id, -id]) AS id\n- take: 5",
                "- limit: 5\n- sort: id\n- take: 9",
                "- rebalance: {}\n- limit: 5\n- take: 9",
                "- sql: FROM input WHERE id % 2 = 0 LIMIT 5 OFFSET 3\n- take: 9",
                "- {name: many, map: id}\n- {name: few, generate: {rows: 2}}\n- union: [few, many]\n- take: 5",
                "- {name: many, map: id}\n- {name: few, generate: {rows: 9}}\n- {from: many, extend: id % 9 AS digit}\n"
                        + "- sql: SELECT input.id FROM input JOIN few ON digit = few.id\n- take: 5"
            })
    void aFewRowsOfAHugeSourceAreReadAtAnyParallelism(String steps) {
        for (String parallelism : List.of("1", "4")) {
            assertThat(cli.call("run", ENDLESS + steps, "-o", "csv", "--parallelism", parallelism)
                            .lines())
                    .hasSize(1 + 5);
        }
    }

    @Test
    void aDamagedFileAfterTheWantedRowsIsNeverReached() {
        for (int file = 0; file < 2000; file++) {
            cli.write("in/%04d.csv".formatted(file), "n\n" + (file % 1000 == 999 ? "broken\n" : "1\n").repeat(3000));
        }
        String read = "- read: {path: in, schema: n BIGINT}\n";

        for (String parallelism : List.of("1", "2")) {
            assertThat(cli.call("run", read + "- take: 2", "-o", "csv", "--parallelism", parallelism)
                            .lines())
                    .containsExactly("n", "1", "1");
        }
        assertThat(cli.call("run", read + "- aggregate: sum(n)\n- take: 2").err())
                .contains("999.csv");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            take: 5                                             | 1
            limit: 5;write: {path: out}                         | 1
            limit: 5;aggregate: count(*);take: 1                | 1
            take: 5;{from: map-2, take: 6}                      | 10000
            filter: id % 7 = 0;take: 5                          | 100
            sql: FROM input WHERE id > 7 LIMIT 5;take: 5        | 100
            sql: FROM input ORDER BY id LIMIT 5;take: 5         | 10000
            sort: id;take: 5                                    | 10000
            assert: id >= 0;take: 5                             | 10000
            aggregate: count(*);take: 5                         | 10000
            extend: count(*) OVER () AS total;take: 5           | 10000
            take: 5;{from: generate-1, write: {path: out}}      | 10000
            """)
    void aHugeSourceGetsOnlyTheTasksThatItsReadersCanUse(String steps, int tasks) {
        String plan = cli.call("explain", ENDLESS + "- " + steps.replace(";", "\n- "), "-o", "json")
                .out();

        assertThat(Json.read(plan, JsonNode.class).at("/stages/0/tasks").asInt())
                .isEqualTo(tasks);
    }

    @ParameterizedTest
    @ValueSource(strings = {"- take: 2", "- limit: 2\n- write: {path: out}"})
    void theTopRowsArePickedInEachTaskAndNotAfterAFullSort(String top) {
        String steps = "- generate: {rows: 100000}\n- sort: id DESC\n- extend: id + 1 AS next\n" + top;

        assertThat(cli.call("explain", steps, "--parallelism", "3").out())
                .contains("<- extend-3 (gather)", "generate-1 -> sort-2 -> extend-3");
        assertThat(cli.call("run", steps, "--parallelism", "3").err()).contains("stage 1 wrote 6 rows");
    }
}
