package dev.dataflow.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever its shape, a sql step gives what DuckDB gives in one process. */
class SqlTest {
    private static final String A =
            "SELECT id AS n, nullif(id % 5 - 2, 1) AS k, ['x', 'Y', NULL][id % 3 + 1] AS s FROM range(60) AS r(id)";
    private static final String B =
            "SELECT id * 3 AS m, nullif(id % 4 - 2, 0)::TINYINT AS j, ['X', 'y'][id % 2 + 1] AS t FROM range(25) AS r(id)";

    /** These are spread over tasks. */
    private static final String SPREAD = """
            FROM a JOIN b ON k = j AND n < m
            FROM a FULL JOIN b ON k = j AND s = lower(t)
            FROM a FULL JOIN b ON n > m + 50
            FROM a RIGHT JOIN b ON k IS NOT DISTINCT FROM j AND n % 7 = 0
            FROM a LEFT JOIN b ON n BETWEEN m AND m + 1
            FROM a, b WHERE s COLLATE nocase = t
            FROM a ASOF LEFT JOIN b ON k = j AND n >= m
            FROM b ASOF JOIN a ON m > n
            SELECT x.n, y.n AS other FROM a x JOIN a y ON x.n = y.k JOIN a z ON z.n = x.n
            SELECT j, count(*) FROM (FROM a FULL JOIN b ON k = j) GROUP BY j
            SELECT k, count(*) FROM (FROM a RIGHT JOIN b ON k = j AND n < 3) GROUP BY k
            SELECT a.n, count(*) FROM (SELECT count(*) AS c FROM a GROUP BY n) JOIN a ON c <= a.n GROUP BY 1
            SELECT a.n, count(*) FROM (SELECT n AS key FROM a) JOIN a ON key = a.k + 2 GROUP BY 1
            SELECT DISTINCT y.n FROM (SELECT k FROM a GROUP BY k, n) x JOIN a y ON x.k = y.k
            FROM a WHERE k NOT IN (SELECT j FROM b)
            FROM a WHERE k NOT IN (SELECT j FROM b WHERE j IS NOT NULL)
            SELECT n, k IN (SELECT j FROM b WHERE m > n) AS found FROM a
            FROM b WHERE NOT EXISTS (FROM a WHERE k = j AND n > m)
            FROM b WHERE m IN (SELECT n FROM a) OR m > ALL (SELECT n FROM a)
            SELECT m, (SELECT max(n) FROM a WHERE k = j) AS top, (SELECT count(*) FROM a WHERE n < m) AS below, (SELECT s FROM a WHERE n = m) AS one FROM b
            WITH c AS MATERIALIZED (SELECT k, sum(n) AS total FROM a GROUP BY k) FROM c WHERE total >= (SELECT avg(total) FROM c)
            WITH a AS (SELECT n FROM a WHERE n < 4) SELECT * FROM a, (SELECT min(m) FROM b)
            SELECT k FROM a UNION SELECT j FROM b
            SELECT k FROM a EXCEPT ALL SELECT j FROM b
            SELECT k, s FROM a INTERSECT SELECT j, lower(t) FROM b
            (SELECT n FROM a ORDER BY n DESC LIMIT 3 OFFSET 2) UNION ALL (SELECT m FROM b ORDER BY m LIMIT 2) UNION ALL SELECT -1
            SELECT DISTINCT ON (k) k, n FROM a ORDER BY k, n DESC
            SELECT k, count(DISTINCT s), list(n ORDER BY n) FROM a GROUP BY k HAVING sum(n) > 350
            FROM a QUALIFY row_number() OVER (PARTITION BY k ORDER BY n DESC) <= 2
            SELECT n, part FROM a, unnest([n, k]) AS u(part)
            SELECT n, name FROM a JOIN (VALUES (0, 'zero'), (2, 'two')) AS v(k, name) USING (k)
            SELECT n, r FROM a JOIN range(3) AS v(r) ON r = k
            PIVOT a ON s IN ('x', 'Y') USING sum(n) GROUP BY k
            SELECT count(*) FROM a WHERE false
            SELECT count(*) FROM (FROM a LIMIT 7), (FROM b OFFSET 20)
            SELECT k, s, sum(n), avg(n), count(*), grouping(s, k) FROM a GROUP BY ROLLUP (k, s)
            SELECT k + 1, s, max(n) FROM a GROUP BY CUBE (1, 2) HAVING grouping(s) = 1 OR min(n) > 3
            SELECT k, s FROM a GROUP BY GROUPING SETS (k, s)
            SELECT k, count(*), sum(n) FROM a WHERE n < 0 GROUP BY ROLLUP (k)
            SELECT k, sum(c), rank() OVER (ORDER BY sum(c)) FROM (SELECT k, count(*) AS c FROM a GROUP BY k) GROUP BY ROLLUP (k)
            """;

    private static final String OPAQUE = """
            WITH RECURSIVE r(x) AS (SELECT min(m) FROM b UNION ALL SELECT x + 1 FROM r WHERE x < (SELECT max(k) FROM a)) FROM r
            SELECT k, s, median(n), grouping(k) FROM a GROUP BY ROLLUP (k, s)
            SELECT k, count(*) FROM a GROUP BY GROUPING SETS (k, k, ())
            """;

    static Stream<String> queries() {
        return (SPREAD + OPAQUE).lines();
    }

    @ParameterizedTest
    @MethodSource("queries")
    void aQueryGivesDuckDbsAnswer(String query, @TempDir Path folder) {
        Cli cli = new Cli(folder);
        // The sources are so large, before their filters, that no side is broadcast by choice.
        for (String padding : List.of("0", "10000000")) {
            String steps = Stream.of("a", "b")
                            .filter(table -> Pattern.compile("\\b" + table + "\\b")
                                    .matcher(query)
                                    .find())
                            .map(table -> source(table, table.equals("a") ? A : B, padding))
                            .collect(joining())
                    + "- sql: " + Json.write(query) + "\n- write: {path: out, mode: overwrite, allowEmpty: true}";
            String text =
                    "SELECT CAST(row(*COLUMNS(*)) AS VARCHAR) FROM (SELECT COLUMNS(*)::VARCHAR FROM (%s)) ORDER BY 1";
            cli.call("run", steps, "--parallelism", "3").lines();

            assertThat(cli.duckDb(text.formatted("FROM '$DIR/out/*.parquet'")))
                    .isEqualTo(cli.duckDb("WITH a AS (" + A + "), b AS (" + B + ") " + text.formatted(query)));
            assertThat(cli.call("explain", steps).out().contains("runs in one task"))
                    .isEqualTo(OPAQUE.contains(query));
        }
    }

    private static String source(String name, String query, String padding) {
        Matcher parts = Pattern.compile("SELECT (.*) FROM range\\((\\d+)\\).*").matcher(query);
        assertThat(parts.matches()).isTrue();
        return "- generate: {rows: %d}\n- filter: id < %s\n- {name: %s, map: %s}\n"
                .formatted(Long.parseLong(padding) + 100, parts.group(2), name, Json.write(parts.group(1)));
    }
}
