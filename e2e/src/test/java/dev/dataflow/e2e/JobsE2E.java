package dev.dataflow.e2e;

import static dev.dataflow.e2e.Cluster.apply;
import static dev.dataflow.e2e.Cluster.awaitEnd;
import static dev.dataflow.e2e.Cluster.awaitSuccess;
import static dev.dataflow.e2e.Cluster.job;
import static dev.dataflow.e2e.Cluster.sh;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.Json;
import dev.dataflow.model.report.Result;
import dev.dataflow.model.status.JobStatus;
import dev.dataflow.model.status.StageStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs from kubectl apply to their results. */
class JobsE2E extends ClusterTest {
    /** An example, with its paths in the test's folder. */
    private String example(String name) throws IOException {
        return Files.readString(Cluster.ROOT.resolve("examples").resolve(name)).replace("path: ", "path: " + dir + "/");
    }

    /** The stage and task of every pod that {@code explain} promises. */
    private List<String> plannedTasks(String example) {
        String plan = CommandLine.dataflow(
                "explain", Cluster.ROOT.resolve("examples").resolve(example), "--data", folder, "-o", "json");
        List<String> tasks = new ArrayList<>(List.of("plan/0", "finish/0"));
        for (JsonNode stage : Json.read(plan, JsonNode.class).path("stages")) {
            IntStream.range(0, stage.path("tasks").asInt()).forEach(task -> tasks.add(stage.path("id") + "/" + task));
        }
        return tasks;
    }

    @Test
    void theWordCountRunsOnTwoNodesAndEqualsAnIndependentCount() throws IOException {
        Map<String, Long> counts = new TreeMap<>();
        Path books = Files.createDirectory(folder.resolve("books"));
        for (String name :
                List.of("examples/books/gettysburg.txt", "examples/books/sonnet-18.txt", "LICENSE", "README.md")) {
            String text = Files.readString(Cluster.ROOT.resolve(name));
            Files.writeString(books.resolve(name.replace('/', '-') + ".txt"), text);
            Pattern.compile("\\w+")
                    .matcher(text.toLowerCase(Locale.ROOT))
                    .results()
                    .forEach(word -> counts.merge(word.group(), 1L, Long::sum));
        }
        List<String> expected = counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .map(count -> count.getKey() + "," + count.getValue())
                .toList();

        apply(example("wordcount.yaml"));
        sh("kubectl wait --for=condition=Complete dataflowjob/wordcount --timeout=3m");

        assertThat(Cluster.csvRows(folder.resolve("out/words"))).isEqualTo(expected);
        assertThat(awaitSuccess("wordcount").results().get(0).rows())
                .map(row -> String.join(",", row))
                .isEqualTo(expected.subList(0, 10));
        assertThat(tasks()).containsExactlyInAnyOrderElementsOf(plannedTasks("wordcount.yaml"));
        assertThat(nodes()).hasSize(2);
        assertThat(sh("kubectl get dataflowjobs"))
                .matches("NAME +PHASE +STAGES +TASKS +DURATION +AGE\nwordcount +Succeeded +4/4 +13/13 +\\w+s +\\w+\n");
        assertThat(sh("kubectl get dfj -o wide")).containsPattern("AGE +EXECUTION +MESSAGE\n.* Stages");
        Cluster.eventually(() -> {
            assertThat(sh("kubectl events --for dataflowjob/wordcount")).contains("Planned", "run 1 succeeded");
            assertThat(Cluster.runnerPods()).isEmpty();
        });
        assertThat(Cluster.under(Cluster.DATA.resolve(".dataflow")))
                .noneMatch(path -> path.contains("run-1"))
                .filteredOn(path -> path.endsWith(".log"))
                .hasSize(15);

        sh("kubectl delete dataflowjob wordcount --cascade=foreground --timeout=3m");
        assertThat(Cluster.csvRows(folder.resolve("out/words"))).isEqualTo(expected);
    }

    @Test
    void theWorkedGraphRunsAsItsEightTasks() throws IOException {
        apply(example("graph.yaml"));

        assertThat(awaitSuccess("graph").stages())
                .extracting(StageStatus::rowsOut)
                .containsExactly(100L, 100L, 100L, 100L, 200L);
        assertThat(tasks()).hasSize(8 + 2).containsExactlyInAnyOrderElementsOf(plannedTasks("graph.yaml"));
    }

    @Test
    void aSqlStepIsSpreadOverPods() {
        apply(job("sql", """
            - {name: orders, generate: {rows: 5000000}}
            - {name: lines, generate: {rows: 10000000}}
            - sql: >
                SELECT orders.id % 2 AS odd, count(*) AS total FROM orders JOIN lines ON orders.id = lines.id // 3
                WHERE orders.id NOT IN (FROM range($skip::BIGINT)) GROUP BY odd ORDER BY odd
            - take: 2
            parallelism: 2
            params: {skip: "10"}
            """));

        assertThat(awaitSuccess("sql").results().get(0).rows())
                .containsExactly(List.of("0", "4999986"), List.of("1", "4999984"));
    }

    @ParameterizedTest(name = "Q{0}")
    @ValueSource(ints = {3, 13, 22})
    void aTpchQueryGivesThePublishedAnswer(int query) throws IOException {
        Tpch tpch = Tpch.generate(folder);
        apply(tpch.job(query, 3));

        awaitSuccess("q" + query);
        tpch.assertAnswer(query);
    }

    @Test
    void theFirstExampleNeedsNoData() throws IOException {
        apply(example("squares.yaml"));

        assertThat(awaitSuccess("squares").results().get(0).rows()).hasSize(6).contains(List.of("9", "200000"));
    }

    @Test
    void aSmallJobIsOnePodWhateverItsNameItsSqlAndTheLengthOfItsReport() {
        String name = "n.".repeat(126) + "n";
        apply(job(name, """
                - generate: {rows: 100}
                - filter: "'%s' <> ''"
                - filter: "'%s' <> ''"
                - map: id, '$(HOME) $$ é' AS text, repeat('x', 200) AS wide, NULL AS nothing
                - {name: sorted, sort: id}
                - take: 100
                - {from: sorted, write: {path: %s/größe}}
                """.formatted("😀".repeat(15_000), "x".repeat(60_000), dir)));

        Result result = awaitSuccess(name).results().get(0);
        assertThat(tasks()).containsExactly("plan/0");
        assertThat(Cluster.run("test -f '" + folder + "/größe/_SUCCESS'", "sh").status())
                .isZero();
        assertThat(result.rows().get(1)).containsExactly("1", "$(HOME) $$ é", "x".repeat(200), "NULL");
        assertThat(result.rows().size() + result.omittedRows()).isEqualTo(100);
        assertThat(Json.write(result)).hasSizeBetween(15_000, 17_000);
    }

    @Test
    void eachMistakeIsOneMessageInTheStatusAndNothingIsWritten() {
        Map<String, String> mistakes = Map.of(
                "{name: a, union: [generate-1, a]}", "InvalidJob step a: it is in a cycle: a reads a",
                "{name: a, from: nowhere, map: id}", "InvalidJob step a: it reads nowhere, but no step has that name",
                "{name: a, filter: prise < 3}", "InvalidSql step a: Referenced column \"prise\" not found",
                "{name: a, filter: id < < 3}", "InvalidSql step a: syntax error at or near",
                "{name: a, read: {path: missing/*.csv}}\n- union: [generate-1, a]", "InputNotFound step a: ",
                "{name: a, map: \"('x' || id)::INT\", parallelism: 2}", "BadData step a: Could not convert string 'x");
        List<String> steps = List.copyOf(mistakes.keySet());
        for (String step : steps) {
            apply(job(
                    "wrong-" + steps.indexOf(step),
                    "- generate: {rows: 3}\n- " + step + "\n- write: {path: " + dir + "/out}"));
        }
        for (String step : steps) {
            JobStatus status = awaitEnd("wrong-" + steps.indexOf(step));

            assertThat(status.reason() + " " + status.message())
                    .startsWith(mistakes.get(step))
                    .hasLineCount(1);
            sh("kubectl wait --for=condition=Failed dataflowjob/wrong-" + steps.indexOf(step));
        }
        assertThat(Cluster.under(folder)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fliter: id < 3                            | unknown field "spec.pipeline[1].fliter"
            write: {path: out, mdoe: overwrite}       | unknown field "spec.pipeline[1].write.mdoe"
            {map: id, filter: id < 3}                 | a step has exactly one operation
            {name: idle}                              | a step has exactly one operation
            {from: a, generate: {rows: 1}}            | take no 'from'
            take: 101                                 | spec.pipeline[1].take
            map: [id]                                 | spec.pipeline[1].map
            write: {path: out, mode: replace}         | Unsupported value: "replace"
            take: 1~runner: {affinity: {nodeAffinity: {deep: {}}}} | unknown field "spec.runner.affinity.nodeAffinity.deep"
            take: 1~runner: {volumes: [{name: h, hostPath: {path: /}}]} | unknown field "spec.runner.volumes[0].hostPath"
            """)
    void applyRefusesWhatTheSchemaCanTell(String step, String message) {
        Cluster.Output output = Cluster.tryApply(job("refused", "- generate: {rows: 3}\n- " + step.replace('~', '\n')));

        assertThat(output.status()).isNotZero();
        assertThat(output.text()).contains(message);
    }

    @Test
    void kubectlExplainsTheFields() {
        assertThat(sh("kubectl explain dataflowjob.spec.pipeline.write.mode")).contains("overwrite", "Unset: create");
    }
}
