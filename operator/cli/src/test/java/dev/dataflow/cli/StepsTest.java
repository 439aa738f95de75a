package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StepsTest {
    private Cli cli;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        cli = new Cli(folder);
    }

    @Test
    void integerSumsStayExactAcrossAnExchange() {
        assertThat(cli.rows("""
                - generate: {rows: 6}
                - keyBy: id % 2 AS parity
                - aggregate: sum(9007199254740993 + id) AS total, sum(-id) AS negative
                - sort: parity
                - take: 9
                """)).containsExactly("0,27021597764222985,-6", "1,27021597764222988,-9");
    }

    @Test
    void extendReplacesAColumnInItsPlaceWhateverItsCase() {
        String steps = """
                - generate: {rows: 1}
                - extend: 5 AS b, b + 1 AS c -- an alias is seen by the items after it
                - extend: id + c AS ID, 7 AS d;
                - take: 1
                """;

        assertThat(cli.call("run", steps, "-o", "csv").lines()).containsExactly("ID,b,c,d", "6,5,6,7");
    }

    @Test
    void aGlobalAggregateOfNoRowsIsOneRow() {
        assertThat(cli.rows("""
                - generate: {rows: 9}
                - filter: id < 0
                - aggregate: count(*) AS n, sum(id) AS total, avg(id) AS mean
                - take: 9
                """)).containsExactly("0,,");
    }

    @Test
    void aSortIsKeptByStepsThatDropItsColumnsOrChangeTheParallelism() {
        assertThat(cli.rows("""
                - generate: {rows: 1000}
                - sort: id DESC
                - {map: "'n' || id AS name, id % 2 AS odd", parallelism: 2}
                - filter: name IN ('n1', 'n2', 'n500', 'n998', 'n999', 'x', 'y')
                - flatMap: unnest([name, upper(name)]) AS name, count(*) OVER (PARTITION BY odd) AS alike
                - take: 5
                """)).containsExactly("n999,2", "N999,2", "n998,3", "N998,3", "n500,3");
    }

    @Test
    void aggregatesAndWindowsWithoutAnOrderFollowTheSortAboveThem() {
        assertThat(cli.rows("""
                - generate: {rows: 5}
                - sort: id DESC
                - extend: lag(id) OVER () AS before, sum(id) OVER () AS total, rank() OVER () AS place
                - aggregate: string_agg(id, ' ') AS ids, first(id) AS top, list(before)[2] AS second, min(total), max(place)
                - take: 1
                """)).containsExactly("4 3 2 1 0,4,4,10,1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "- sort: id DESC\n- take: 2",
                "- keyBy: id % 2\n- distinct: {firstBy: id DESC}\n- sort: id DESC\n- take: 9"
            })
    void theTopRowsOfASliceOfAFileKeepTheirOtherColumns(String top) {
        assertThat(cli.rows("- generate: {rows: 7}\n- extend: id * 2 AS twice\n- rebalance: {}\n- filter: twice >= 0\n"
                        + top))
                .containsExactly("6,12", "5,10");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rebalance: {}", "keyBy: id % 2"})
    void movingRowsBetweenTasksKeepsASort(String step) {
        assertThat(cli.rows("- generate: {rows: 6}\n- sort: id DESC\n- " + step
                        + "\n- extend: row_number() OVER (PARTITION BY id % 2) AS place,\n- take: 3"))
                .containsExactly("5,1", "4,1", "3,2");
    }

    @Test
    void rowsThatAreNumberedAfterASortWithTiesStayInTheOrderOfTheirNumbers() {
        assertThat(
                        cli.rows(
                                "- generate: {rows: 5000}\n- sort: id % 2\n- map: row_number() OVER () AS place\n- rebalance: {}\n- filter: place > 0\n- take: 3"))
                .containsExactly("1", "2", "3");
    }

    @Test
    void collationsHoldAcrossStepsAndExchanges() {
        assertThat(cli.rows("""
                - generate: {rows: 40}
                - map: "['a', 'A', 'B', 'b'][id % 4 + 1] COLLATE nocase AS letter"
                - keyBy: letter
                - aggregate: count(*) AS n
                - sort: letter DESC
                - map: lower(letter), n
                - take: 9
                """)).containsExactly("b,20", "a,20");
    }

    @ParameterizedTest
    @ValueSource(strings = {"extend: random() AS r", "{extend: uuid() AS r, parallelism: 2}"})
    void allReadersOfAStepSeeTheSameRows(String step) {
        assertThat(cli.rows("""
                - generate: {rows: 500}
                - %s
                - {name: shared, map: r}
                - {name: left, filter: "true"}
                - {name: right, from: shared, filter: "true", parallelism: 4}
                - union: [left, right]
                - keyBy: r
                - aggregate: count(*) AS n
                - aggregate: min(n), max(n), count(*)
                - take: 1
                """.formatted(step))).containsExactly("2,2,500");
    }

    @Test
    void everyTaskSeesOneTimeInTheJobsZone() {
        assertThat(cli.rows("""
                - generate: {rows: 30}
                - extend: now() AS a, localtime AS b, age(TIMESTAMP '2020-01-01') AS c
                - rebalance: {}
                - filter: current_timestamp = a AND current_date = a::DATE AND id IN (SELECT * FROM range(99)) AND today() = a::DATE
                - aggregate: count(*), count(DISTINCT (a, b, c)), TIMESTAMPTZ '2024-01-01 00:00:00+00' AS new_year
                - take: 1
                timeZone: Asia/Tokyo
                """)).containsExactly("30,1,2024-01-01 09:00:00+09");
    }

    @Test
    void aUnionMatchesColumnsByNameAndWidensNumbers() {
        assertThat(cli.rows("""
                - {name: numbers, generate: {rows: 1}}
                - {name: a, map: "1::INTEGER AS n, 'a' AS s, NULL AS z"}
                - {name: b, from: numbers, map: "'b' AS S, DATE '2024-01-02' AS z, 2.5 AS n"}
                - union: [a, b]
                - sort: s
                - take: 9
                """)).containsExactly("1.0,a,", "2.5,b,2024-01-02");
    }

    @Test
    void usersNamesStayNames() {
        String steps = """
                - generate: {rows: 3}
                - map: '-id AS "#c1", id AS "#c2", 1 AS "route", 2 AS "a""b; --", list_transform([1], lambda c0: c0 + id)[1] AS c0'
                - sort: '"#c1"'
                - take: 1
                """;

        assertThat(cli.rows(steps)).containsExactly("-2,2,1,2,3");
    }

    @Test
    void takenValuesAreExactInEveryFormat() {
        String steps = """
                - generate: {rows: 1}
                - map: 12345678901234567890.123 AS d, NULL AS z, '' AS e, 'a,"' || chr(10) || chr(27) AS s, [1, 2] AS l
                - take: 1
                """;

        assertThat(cli.call("run", steps, "-o", "json").lines())
                .containsExactly(
                        "{\"d\":12345678901234567890.123,\"z\":null,\"e\":\"\",\"s\":\"a,\\\"\\n\\u001B\",\"l\":[1,2]}");
        assertThat(cli.call("run", steps, "-o", "csv").out())
                .isEqualTo("d,z,e,s,l\n12345678901234567890.123,,\"\",\"a,\"\"\n\033\",\"[1, 2]\"\n");
        assertThat(cli.call("run", steps).lines().get(2))
                .isEqualTo("12345678901234567890.123  NULL     a,\"\\n\\x1b  [1, 2]");
    }
}
