package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RelationalStepsTest {
    private static final String EVENTS = """
            - sql: >
                FROM (VALUES ('a', TIMESTAMP '1969-12-31 23:59:59'), ('a', '1970-01-01 00:00:00'), ('a', '1970-01-01 00:00:00'),
                ('a', '1970-01-01 00:00:10'), ('b', '1970-01-01 00:00:05'), ('b', NULL)) AS t(who, ts)
            - rebalance: {}
            - keyBy: upper(who) AS who
            - window: %s
            - aggregate: count(*) AS n
            - map: who, epoch(window_start)::INT AS opens, epoch(window_end)::INT AS closes, n
            - sort: who, opens
            - take: 99
            """;

    private Cli cli;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        cli = new Cli(folder);
    }

    @Test
    void tumblingWindowsAreAlignedToTheEpochOnBothSidesOfIt() {
        assertThat(cli.rows(EVENTS.formatted("{time: ts, size: 10s}")))
                .containsExactly("A,-10,0,1", "A,0,10,2", "A,10,20,1", "B,0,10,1", "B,,,1");
    }

    @Test
    void aRowIsInEverySlidingWindowThatHoldsItsTime() {
        assertThat(cli.rows(EVENTS.formatted("{time: ts, size: 10s, slide: 5s}")))
                .containsExactly(
                        "A,-10,0,1", "A,-5,5,3", "A,0,10,2", "A,5,15,1", "A,10,20,1", "B,0,10,1", "B,5,15,1", "B,,,1");
    }

    @Test
    void aSessionEndsAGapAfterItsLastRow() {
        assertThat(cli.rows(EVENTS.formatted("{time: ts, gap: 10s}")))
                .containsExactly("A,-1,10,3", "A,10,20,1", "B,5,15,1", "B,,,1");
    }

    @Test
    void aKeyMayUseTheAliasOfAnEarlierOne() {
        String steps =
                "- generate: {rows: 4}\n- keyBy: id %% 2 + 1 AS x, x * 2 AS twice\n- %s\n- sort: \"1\"\n- take: 9";

        assertThat(cli.rows(steps.formatted("aggregate: sum(id) + twice AS total, max(COLUMNS(*))")))
                .containsExactly("1,2,4,2", "2,4,8,3");
        assertThat(cli.rows(steps.formatted("distinct: {firstBy: id DESC}"))).containsExactly("2", "3");
    }

    @Test
    void aStarAmongAWindowsAggregatesSeesOnlyTheUsersColumns() {
        String steps = """
                - generate: {rows: 3}
                - keyBy: id < 9 AS small
                - window: {time: make_timestamp(id), size: 1s}
                - aggregate: max(COLUMNS(%s))
                - map: "* EXCLUDE (window_start, window_end)"
                - take: 9
                """;

        assertThat(cli.rows(steps.formatted("*"))).containsExactly("true,2");
        assertThat(cli.rows(steps.formatted("'^id'"))).containsExactly("true,2");
        assertThat(cli.call("run", steps.formatted("'.*'")).err()).contains("step aggregate-4: its COLUMNS would also");
    }

    @Test
    void aStepThatRunsInOneTaskMayHaveSeveralReaders() {
        assertThat(cli.rows("""
                - generate: {rows: 3}
                - {name: middle, sql: SELECT median(id) AS m FROM input GROUP BY ROLLUP (id % 2)}
                - {name: twice, map: m * 2 AS m}
                - union: [middle, twice]
                - aggregate: sum(m)
                - take: 1
                """)).containsExactly("9.0");
    }

    @Test
    void distinctKeepsWholeRowsOrTheFirstOfEachKey() {
        String steps = "- generate: {rows: 100}\n- map: id %% 3 AS k, id %% 6 AS v\n%s\n- sort: k, v\n- take: 9";

        assertThat(cli.rows(steps.formatted("- distinct: {}")))
                .containsExactly("0,0", "0,3", "1,1", "1,4", "2,2", "2,5");
        assertThat(cli.rows(steps.formatted("- keyBy: k + 1 AS next\n- distinct: {firstBy: v DESC}")))
                .containsExactly("0,3", "1,4", "2,5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"limit: 1", "filter: id < 3", "filter: \"false\"", "aggregate: count(*)"})
    void anAssertSeesEveryRowWhateverComesAfterIt(String after) {
        String steps =
                "- generate: {rows: 500000}\n- extend: nullif(id, 499999) AS v\n- {name: gate, assert: v >= 0}\n- "
                        + after + "\n- write: {path: out}";
        for (String parallelism : List.of("1", "3")) {
            assertThat(cli.call("run", steps, "--parallelism", parallelism).err())
                    .endsWith("error: step gate: the assertion does not hold for the row {'id': 499999, 'v': NULL}\n");
            assertThat(cli.files()).isEmpty();
        }
    }

    @Test
    void aFilterDoesNotBringBackRowsThatADistinctDropped() {
        assertThat(
                        cli.rows(
                                "- generate: {rows: 6}\n- sort: id DESC\n- keyBy: id % 2\n- distinct: {}\n- filter: id < 5\n- take: 9"))
                .containsExactly("4");
    }

    @Test
    void aBroadcastColumnIsNotTakenForTheKeyThatTheOtherSideWasHashedOn() {
        assertThat(cli.rows("""
        - {name: numbers, generate: {rows: 6}}
        - keyBy: id
        - aggregate: count(*) AS n
        - map: "n"
        - join: {with: numbers, type: cross, strategy: broadcast}
        - keyBy: id
        - aggregate: count(*) AS pairs
        - map: pairs
        - take: 99
        """)).hasSize(6).containsOnly("6");
    }

    @Test
    void anAssertCanCheckThatAKeyIsUnique() {
        String steps =
                "- generate: {rows: 9}\n- assert: count(*) OVER (PARTITION BY id %% %d) = 1\n- aggregate: count(*)\n- take: 1";

        assertThat(cli.rows(steps.formatted(9))).containsExactly("9");
        assertThat(cli.call("run", steps.formatted(8), "--parallelism", "3").status())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"auto, broadcast", "broadcast, broadcast", "shuffle, hash"})
    void aJoinTakesTheStrategyThatItIsGiven(String strategy, String partitioner) {
        String steps = """
                - generate: {rows: 1000}
                - {name: narrow, map: "(-id)::INTEGER AS a"}
                - generate: {rows: 2000}
                - {name: wide, map: "(-id)::BIGINT AS b"}
                - join: {with: narrow, condition: narrow.a = wide.b, strategy: %s}
                - aggregate: count(*)
                - take: 1
                """.formatted(strategy);

        assertThat(cli.rows(steps)).containsExactly("1000");
        assertThat(cli.call("explain", steps, "--parallelism", "3").out()).contains("narrow (" + partitioner + ")");
    }

    @Test
    void paramsStayValuesInSqlAndNamesInPaths() {
        cli.write("in/d'1/u.csv", "name\nada\nx' OR '1'='1\n");
        String steps = """
                - read: {path: "in/${day}"}
                - filter: "'é $who' <> '' AND name = $who -- $unset"
                - sql: SELECT name, $n::INT + 1 AS next, DATE '2024-01-01' < $date AS later FROM input
                - take: 9
                params: {who: "x' OR '1'='1", day: "d'1", "n": "41", date: "2024-02-01"}
                """;

        assertThat(cli.rows(steps)).containsExactly("x' OR '1'='1,42,true");
        assertThat(cli.call("run", steps, "--param", "day=..").err()).contains("step read-1: the param day is \"..\"");
    }

    @Test
    void aFilterAfterAJoinSkipsFoldersAndRunsBeforeTheExchange() {
        cli.write("sales/day=2024-01-01/a.csv", "shop\n1\n2\n");
        cli.write("sales/day=2024-01-02/a.csv", "shop\nbroken\n");
        String steps = """
                - {name: shops, generate: {rows: 100}}
                - read: {path: sales, schema: shop BIGINT}
                - rebalance: {}
                - join: {with: shops, condition: shop = id, strategy: shuffle}
                - filter: day < DATE '2024-01-02' AND id < 2
                - take: 9
                """;

        assertThat(cli.rows(steps)).containsExactly("1,2024-01-01,1");
        assertThat(cli.call("run", steps, "--parallelism", "2").err()).contains("stage 1 wrote 2 rows");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            join: {with: a, condition: a.id = b.id}                | the column id would come out twice
            join: {with: a}                                        | a join has either a condition or using
            join: {with: a, using: nope}                           | "nope" does not exist
            join: {with: a, using: id, type: full, strategy: broadcast} | cannot broadcast
            sql: FROM a, bb                                        | it reads the table bb, but no step has that name
            sql: FROM a JOIN b USING (id), last                    | it is in a cycle
            sql: SELECT a.id, b.id FROM a, b                       | the column id would come out twice
            sql: FROM b                                            | step a: its rows reach no write or take
            sql: DROP TABLE a                                      | Only SELECT statements
            sql: FROM a, b, read_csv('x')                          | its SQL reads read_csv
            sql: SELECT $unset FROM a, b                           | the param unset, which is not set
            """)
    void aMistakeIsRefusedBeforeAnyWork(String step, String message) {
        Cli.Outcome outcome = cli.call(
                "run",
                "- {name: a, generate: {rows: 3}}\n- {name: b, generate: {rows: 3}}\n- " + step
                        + "\n- {name: last, limit: 1}\n- take: 1");

        assertThat(outcome.err()).startsWith("error: step ").contains(message).hasLineCount(1);
        assertThat(outcome.status()).isEqualTo(2);
    }
}
