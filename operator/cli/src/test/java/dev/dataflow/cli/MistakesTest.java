package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A user's mistake gives one plain message that names the step, and nothing is written. */
class MistakesTest {
    private Cli cli;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        cli = new Cli(folder);
    }

    private void assertRefused(Cli.Outcome outcome, int status, String message) {
        assertThat(outcome.err()).startsWith("error: ").contains(message).hasLineCount(1);
        assertThat(outcome.status()).isEqualTo(status);
        assertThat(outcome.out()).isEmpty();
        assertThat(cli.files()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {name: cheap, fliter: id < 3}              | job.yaml, line 7: step cheap: unknown field fliter; did you mean filter?
            groupBy: id                                | unknown field groupBy; did you mean keyBy?
            read: {pth: x}                             | step read-2: unknown field read.pth; did you mean path?
            read: {format: csv}                        | step read-2: read.path is required
            read: {path: x, format: CSV}               | read.format must be one of parquet, csv, json, text
            map: [id, id]                              | step map-2: map must be one string
            map: n                                     | step map-2: map must be one string
            limit: "3"                                 | step limit-2: limit must be a whole number
            limit: 1.5                                 | step limit-2: limit must be a whole number
            {map: id, parallelism: 10001}              | parallelism must be at most 10000
            {map: id, name: a b}                       | name must match
            {map: id, map: id}                         | map stands twice
            {map: id, resources: {limits: {cpu: 0.5}}} | resources.limits.cpu must be a quantity
            map: * EXCLUDE (id)                        | job.yaml, line 7:
            {name: a, union: [generate-1, a]}          | step a: it is in a cycle: a reads a
            {name: a, from: nowhere, map: id}          | step a: it reads nowhere, but no step has that name
            {name: cheap, filter: prise < 3}           | step cheap: Referenced column "prise" not found
            {name: broken, map: id + 2 FRM x}           | step broken: syntax error at or near
            map: nosuch(id)                            | step map-2: Scalar Function with name nosuch does not exist
            keyBy: nope                                | step keyBy-2: Referenced column "nope" not found
            aggregate: id                              | step aggregate-2: column "id" must appear in the GROUP BY
            map: sum(id)                               | step map-2: it works row by row
            map: id, id                                | step map-2: the column id would come out twice
            map: DISTINCT id                           | step map-2: it must hold only a select list
            filter: true UNION SELECT 1                | step filter-2: it must hold only one predicate
            sort: id LIMIT 1                           | step sort-2: it must hold only an ORDER BY list
            map: 1; SELECT 2                           | step map-2: the SQL holds a semicolon
            map: (FROM read_text('job.yaml') LIMIT 1)  | step map-2: its SQL reads read_text
            filter: id IN (FROM 'x.csv')               | step filter-2: its SQL reads x.csv
            """)
    void anInvalidJobIsRefusedByEveryCommand(String step, String message) {
        for (String command : List.of("run", "validate", "explain")) {
            assertRefused(cli.call(command, "- generate: {rows: 3}\n- " + step + "\n- write: {path: out}"), 2, message);
        }
    }

    @Test
    void aMistakeInAKeyNamesTheKeyByAndNotItsAggregate() {
        String steps = "- generate: {rows: 3}\n- {name: groups, keyBy: nope}\n- aggregate: count(*)\n- take: 1";

        assertRefused(cli.call("run", steps), 2, "step groups: Referenced column \"nope\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id AS other     | step a has no column other
            id::VARCHAR AS id | the column id is BIGINT in step a, but the union would make it VARCHAR
            id / 2 AS id    | the column id is BIGINT in step a, but the union would make it DOUBLE
            """)
    void theStepsOfAUnionMustAgree(String list, String message) {
        String steps = "- {name: a, generate: {rows: 3}}\n- {name: b, map: '" + list + "'}\n- union: [a, b]\n- take: 1";

        assertRefused(cli.call("run", steps), 2, "step union-3: " + message);
    }

    @Test
    void aMissingInputFailsARunButOnlyLimitsValidation() {
        String steps = "- {name: sales, read: {path: sales/*.csv}}\n- filter: %s\n- write: {path: out}";

        assertRefused(cli.call("run", steps.formatted("a > 1")), 1, "step sales: ");
        assertThat(cli.call("validate", steps.formatted("a > 1")).lines().get(0))
                .endsWith("were not checked");
        assertRefused(cli.call("validate", steps.formatted("a > >")), 2, "step filter-2: syntax error");
    }

    @Test
    void anErrorInTheMiddleOfAChainNamesItsOwnStep() {
        String steps = """
                - generate: {rows: 10}
                - extend: CASE WHEN id = 7 THEN 'seven' ELSE id::VARCHAR END AS text
                - {name: parse, extend: text::INTEGER AS number}
                - filter: number >= 0
                - aggregate: sum(number)
                - write: {path: out}
                """;

        assertRefused(cli.call("run", steps), 1, "step parse: Could not convert string 'seven' to INT32\n");
    }

    @Test
    void aFileThatIsNoJobIsRefused() {
        assertRefused(Cli.execute("run", cli.folder() + "/job.yaml"), 2, "does not exist");
        assertRefused(
                Cli.execute("run", cli.write("job.yaml", "").toString()),
                2,
                "must hold one DataflowJob, but it holds 0");
        assertRefused(Cli.execute("run", cli.write("job.yaml", "kind: Job").toString()), 2, "kind: DataflowJob");
        assertRefused(
                cli.call("run", "- generate: {rows: 1}\n- take: 1\nparalelism: 2"),
                2,
                "unknown field spec.paralelism; did you mean parallelism?");
    }

    @Test
    void aJobFileMayBeSavedOnWindowsAndUseAnchorsAmongOtherResources() {
        String yaml = """
                \uFEFFkind: ConfigMap
                ---
                apiVersion: dataflow.dev/v1alpha1
                kind: DataflowJob
                metadata: {name: test}
                spec:
                  pipeline:
                    - generate: {rows: 1e3}
                    - &twice {extend: &sql id * 2 AS id}
                    - {<<: *twice, name: again}
                    - map: *sql
                    - aggregate: max(id)
                    - take: 1
                """;

        assertThat(Cli.execute(
                                "run",
                                cli.write("job.yaml", yaml.replace("\n", "\r\n"))
                                        .toString())
                        .lines())
                .endsWith("7992");
    }
}
