package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.Json;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A column keeps its collation, although no exchange carries it. */
class CollationTest {
    private static final String TABLES = """
            - generate: {rows: 4}
            - map: "id, ['a', 'B', 'b', 'C'][id + 1] COLLATE nocase AS c"
            - {name: a, rebalance: {}}
            - generate: {rows: 3}
            - {name: b, map: "['A', 'b', 'z'][id + 1] AS t"}
            """;

    @Test
    void aSubqueryIsAnsweredForEverySpellingOfAValue(@TempDir Path folder) {
        assertThat(new Cli(folder).rows("""
                - generate: {rows: 1}
                - {name: b, map: "'a' AS t, 5 AS m"}
                - generate: {rows: 60}
                - map: "['a', 'A', 'z'][id % 3 + 1] COLLATE nocase AS c, 1 AS one"
                - sql: FROM input WHERE NOT EXISTS (FROM b WHERE t = c AND m > one)
                - aggregate: count(*)
                - take: 1
                """)).containsExactly("20");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT lower(c) FROM (SELECT c FROM a INTERSECT FROM b)                    | a b
            FROM b EXCEPT SELECT c FROM a                                              | z
            SELECT (SELECT count(*) FROM b WHERE t = c) FROM a                         | 0 1 1 1
            SELECT (SELECT count(*) FROM b WHERE t = c COLLATE "binary") FROM a        | 0 0 0 1
            SELECT id FROM a WHERE NOT EXISTS (FROM b WHERE t = c AND len(t) > len(c) - 1) | 3
            SELECT DISTINCT min(c) OVER () FROM a, b                                   | a
            SELECT DISTINCT last_value(id ORDER BY c) OVER () FROM a, b                | 3
            SELECT min(c, 1)[1] FROM a, b                                              | a
            SELECT arg_max(id, c) FROM a, b                                            | 3
            SELECT median(id) FROM a, b WHERE c = 'b' GROUP BY ROLLUP (c)              | 1.5 1.5
            """)
    void aQueryComparesByIt(String query, String values, @TempDir Path folder) {
        String steps = TABLES + "- sql: " + Json.write(query) + "\n- sort: '1'\n- take: 9";

        assertThat(new Cli(folder).rows(steps)).containsExactly(values.split(" ", -1));
    }
}
