package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.Json;
import dev.dataflow.model.spec.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExamplesTest {
    private static final Path EXAMPLES = Cli.ROOT.resolve("examples");
    private static final Pattern STEP_EXAMPLE = Pattern.compile("(?s)```yaml\n(.*?)```\n\n```text\n(.*?)```");

    @TempDir
    Path data;

    private Cli.Outcome call(String command, String example, String... flags) {
        return Cli.execute(Stream.concat(
                        Stream.of(command, EXAMPLES.resolve(example).toString(), "--data", data.toString()),
                        Stream.of(flags))
                .toArray(String[]::new));
    }

    @Test
    void theWordCountEqualsAnIndependentCount() throws IOException {
        Map<String, Long> counts = new TreeMap<>();
        for (String name : List.of("books/gettysburg.txt", "books/sonnet-18.txt")) {
            String text = Files.readString(EXAMPLES.resolve(name));
            new Cli(data).write(name, text);
            Pattern.compile("\\w+")
                    .matcher(text.toLowerCase(Locale.ROOT))
                    .results()
                    .forEach(word -> counts.merge(word.group(), 1L, Long::sum));
        }
        List<String> expected = counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .map(count -> count.getKey() + "," + count.getValue())
                .toList();

        assertThat(call("run", "wordcount.yaml", "-o", "csv").lines())
                .endsWith(expected.subList(0, 10).toArray(String[]::new));
        assertThat(new Cli(data).duckDb("SELECT word || ',' || total FROM '$DIR/out/words/*.csv'"))
                .isEqualTo(expected);
    }

    private static Cli withTheShop(Path folder) throws IOException {
        Cli cli = new Cli(folder);
        for (String name : List.of("shop/events.jsonl", "shop/shops.csv")) {
            cli.write(name, Files.readString(EXAMPLES.resolve(name)));
        }
        return cli;
    }

    /** A page shows the taken rows, the error, or the files that were written. */
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "READ")
    void theExampleOnAStepsPageGivesWhatThePageShows(Operation operation) throws IOException {
        String page = "steps/" + operation + ".md";
        Matcher example = STEP_EXAMPLE.matcher(Files.readString(Cli.ROOT.resolve("docs/" + page)));
        assertThat(example.find()).isTrue();
        assertThat(example.group(1)).contains(operation + ": ");
        assertThat(Cli.ROOT.resolve("docs/steps.md")).content().contains("(" + page + ")");
        Cli cli = withTheShop(data);

        Cli.Outcome outcome = cli.call("run", example.group(1));

        Stream<String> errors = outcome.err().lines().filter(line -> line.startsWith("error: "));
        Stream<String> files = cli.files().stream()
                .filter(name -> name.startsWith("out/") && Files.isRegularFile(data.resolve(name)))
                .map(name -> name.replaceFirst("part-[^.]*", "part-*"));
        assertThat(Stream.concat(outcome.out().lines(), Stream.concat(errors, files)))
                .containsExactlyElementsOf(example.group(2).lines().toList());
    }

    private List<String> inTheShop(String example, String... flags) throws IOException {
        withTheShop(data);
        return call(
                        "run",
                        example,
                        Stream.concat(Stream.of("-o", "csv"), Stream.of(flags)).toArray(String[]::new))
                .lines();
    }

    @Test
    void theNightlyLoadCanBeRepeatedAndJoinedWithASpreadsheet() throws IOException {
        inTheShop("nightly-load.yaml");
        inTheShop("nightly-load.yaml", "--param", "day=2026-03-02");
        inTheShop("nightly-load.yaml", "--parallelism", "2");

        assertThat(inTheShop("shop-targets.yaml"))
                .containsExactly("city,sold,target", "Köln,41.0,35.0", "Lyon,0.0,20.0", "Tromsø,46.0,40.5");
    }

    @Test
    void theSessionsAndTheTopItemsAreRight() throws IOException {
        assertThat(inTheShop("sessions.yaml")).hasSize(6).contains("c1,2026-03-01 09:00:00,2026-03-01 09:40:00,2");
        assertThat(inTheShop("top-items.yaml"))
                .containsExactly(
                        "shop,item,sold", "1,lamp,29.0", "1,rope,12.5", "1,glue,4.0", "2,lamp,30.0", "2,rope,11.0");
    }

    @Test
    void theQualityGateStopsTheDuplicate() {
        assertThatThrownBy(() -> inTheShop("quality-gate.yaml"))
                .hasMessageContaining("step unique-events: the assertion does not hold for the row {'event': 2,");
        assertThat(data.resolve("out")).doesNotExist();
    }

    @Test
    void theSquaresNeedNoInput() {
        assertThat(call("run", "squares.yaml", "-o", "csv").lines())
                .containsExactly(
                        "last_digit,squares", "0,100000", "1,200000", "4,200000", "5,100000", "6,200000", "9,200000");
    }

    @Test
    void theLiveClicksNeedNoInput() throws IOException {
        Cli cli = new Cli(data);
        String job = Files.readString(EXAMPLES.resolve("live-clicks.yaml"))
                .replace("size: 5s", "size: 200ms")
                .replace(" format: csv,", "");
        try (LiveRun run = new LiveRun(cli, cli.write("job.yaml", job))) {
            assertThat(run.await("out/clicks", 3)).allMatch(row -> row.matches("(home|search|cart) .* \\d+"));
        }
    }

    @Test
    void theStreamInTheManualCountsAMinute() throws IOException {
        Cli cli = new Cli(data);
        String job = Files.readString(Cli.ROOT.resolve("docs/streams.md")).split("```(yaml)?")[1];
        cli.write("clicks/1.json", """
                {"page": "home", "ts": "2026-03-01 09:00:01"}
                {"page": "home", "ts": "2026-03-01 09:00:59"}
                {"page": "cart", "ts": "2026-03-01 09:01:05"}
                """);
        try (LiveRun run = new LiveRun(cli, cli.write("job.yaml", job))) {
            assertThat(run.await("out/clicks", 1)).containsExactly("home 2026-03-01 09:00:00 2026-03-01 09:01:00 2");
        }
    }

    @Test
    void theGraphHasSevenNodesFiveVerticesAndEightTasks() {
        JsonNode plan = Json.read(call("explain", "graph.yaml", "-o", "json").out(), JsonNode.class);

        assertThat(plan.at("/streamGraph/nodes").findValuesAsText("name"))
                .containsExactly("source1", "map1", "map2", "source2", "map3", "map4", "sink");
        assertThat(plan.at("/streamGraph/edges").findValuesAsText("partitioner"))
                .containsExactly("rebalance", "forward", "rebalance", "hash", "hash", "forward");
        assertThat(plan.at("/jobGraph/vertices").findValues("steps"))
                .extracting(JsonNode::toString)
                .containsExactly(
                        "[\"source1\"]", "[\"map1\",\"map2\"]", "[\"source2\"]", "[\"map3\"]", "[\"map4\",\"sink\"]");
        assertThat(plan.at("/executionGraph/tasks").asInt()).isEqualTo(8);
        assertThat(plan.at("/stages/4").toString())
                .isEqualTo("{\"id\":5,\"kind\":\"Result\",\"parents\":[2,4],\"tasks\":2}");
    }

    @Test
    void theGraphRuns() {
        call("run", "graph.yaml").lines();

        assertThat(new Cli(data).duckDb("SELECT count(*) || ' ' || sum(a) || ' ' || sum(b) FROM '$DIR/out/*.parquet'"))
                .containsExactly("200 10000 20000");
    }

    /** The manual is the golden file. */
    @ParameterizedTest
    @ValueSource(strings = {"text", "mermaid"})
    void theManualShowsTheGraphsPlanAsItIs(String format) {
        assertThat(Cli.ROOT.resolve("docs/architecture.md"))
                .content()
                .contains(call("explain", "graph.yaml", "-o", format).out());
    }

    @Test
    void theGraphCanBeDrawnWithDot() {
        assertThat(call("explain", "graph.yaml", "-o", "dot").lines())
                .startsWith("digraph plan {")
                .contains("    n5 [label=\"map4\"];", "  n2 -> n5 [label=\"hash\"];")
                .endsWith("}");
    }
}
