package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CacheTest {
    private static final String DRAWN = "- read: {path: in.csv}\n- {extend: 'random() AS r, $p AS p', cache: 1h}\n";
    private static final String REST = "- sort: k\n- take: 9\nparams: {p: a}\n";

    @TempDir
    Path folder;

    private Cli cli;

    @BeforeEach
    void writeInput() {
        cli = new Cli(folder);
        cli.write("in.csv", "k\n1\n2\n3\n");
    }

    private List<String> run(String steps, String... flags) {
        return cli.call(
                        "run",
                        steps,
                        Stream.concat(Stream.of("-o", "csv"), Stream.of(flags)).toArray(String[]::new))
                .lines();
    }

    private List<String> entries() {
        return new Volume().list(folder.resolve(".dataflow/cache"));
    }

    @ParameterizedTest
    @CsvSource({"1, 3", "3, 1", "2, 5"})
    void anotherJobGetsTheSameRowsAtAnyParallelismWhateverTheFirstNeededOfThem(String first, String second) {
        List<String> some = run(DRAWN + "- filter: k = 2\n- map: k, r\n" + REST, "--parallelism", first);

        assertThat(run(DRAWN + "- map: k, r\n" + REST, "--parallelism", second))
                .hasSize(4)
                .containsAll(some);
        assertThat(cli.call("explain", DRAWN + REST).out())
                .contains("from the cache")
                .doesNotContain("read-1");
    }

    @Test
    void anyChangeAboveTheStepComputesItAnew() {
        Set<List<String>> answers =
                new HashSet<>(List.of(run(DRAWN + "- map: r\n" + REST.replace("sort: k", "sort: r"))));
        UnaryOperator<String> job = steps -> steps + "- map: r\n" + REST.replace("sort: k", "sort: r");

        answers.add(run(job.apply(DRAWN), "--param", "p=b"));
        answers.add(run(job.apply(DRAWN) + "timeZone: Asia/Tokyo"));
        answers.add(run(job.apply(DRAWN.replace("in.csv", "in.csv, schema: k INTEGER"))));
        cli.write("in.csv", "k\n1\n2\n4\n");
        answers.add(run(job.apply(DRAWN)));

        assertThat(answers).hasSize(5);
    }

    @Test
    void aResultExpiresForItsMakerOrItsReaderAndIsThenSwept() {
        List<String> first = run(DRAWN + REST);
        assertThat(run(DRAWN.replace("1h", "1ms") + REST)).isNotEqualTo(first);
        assertThat(run(DRAWN + REST)).isEqualTo(first);
        ResultCache cache = new ResultCache(new Volume(), new Scratch(folder, "other", 1));

        cache.sweep(Instant.now().plus(Duration.ofMinutes(30)));
        assertThat(entries()).hasSize(1);

        new Volume().createFolders(folder, cache.scratch().runFolder());
        cache.use(cache.scratch().cache().resolve(entries().get(0)));
        cache.sweep(Instant.now().plus(Duration.ofDays(1)));
        assertThat(entries()).hasSize(1);

        new Volume().removeTree(cache.scratch().jobFolder());
        cache.sweep(Instant.now().plus(Duration.ofDays(1)));
        assertThat(entries()).isEmpty();
    }

    @Test
    void aResultOutlivesAFailureBelowItButOneThatLacksAPieceIsNotUsed() throws IOException {
        assertThat(cli.call("run", DRAWN + "- assert: k < 0\n" + REST).status()).isEqualTo(1);
        assertThat(cli.call("explain", DRAWN + REST).out()).contains("from the cache");

        Files.writeString(
                folder.resolve(".dataflow/cache").resolve(entries().get(0)).resolve("0/link-0"), "cut");
        assertThat(run(DRAWN + REST, "--parallelism", "2")).hasSize(4);
        new Volume()
                .removeTree(folder.resolve(".dataflow/cache")
                        .resolve(entries().get(1))
                        .resolve("1"));
        assertThat(cli.call("explain", DRAWN + REST).out()).doesNotContain("from the cache");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{sort: -id, cache: 1h}\n- map: id * 2",
                "{map: 'id, id AS same', cache: 1h}\n- sort: same",
                "{assert: id >= 0, cache: 1h}\n- aggregate: count(*)",
                "{union: [generate-1, generate-1], cache: 1h}\n- sort: id",
                "{filter: id < 0, cache: 1h}",
                "keyBy: id % 2 AS k\n- {aggregate: 'sum(id) AS s, [to_microseconds(max(id))] AS i', cache: 1h}\n- {sort: k, cache: 2h}",
                "{map: \"if(id = 1, 'A', 'a') COLLATE NOCASE AS t\", cache: 1h}\n- aggregate: count(DISTINCT t)"
            })
    void cachedRowsKeepTheirOrderAndTheirTypes(String steps) {
        String job = "- generate: {rows: 5}\n- " + steps + "\n- take: 20";
        List<String> uncached = cli.rows(job.replaceAll(", cache: \\dh", ""));

        assertThat(cli.rows(job)).isEqualTo(uncached);
        assertThat(cli.call("explain", job).out()).contains("from the cache");
    }

    @Test
    void twoStepsThatAreAlikeKeepTheirOwnRows() {
        String steps = """
                - {name: ids, generate: {rows: 3}}
                - {name: one, map: random() AS r, cache: 1h}
                - {name: other, from: ids, map: random() AS r, cache: 1h}
                - sql: SELECT count(*) FROM one JOIN other USING (r)
                - take: 1
                """;

        assertThat(cli.rows(steps)).containsExactly("0");
    }

    @ParameterizedTest
    @CsvSource({"uuid(), false", "id * 2, true"})
    void aResultIsNotUsedWhereAStepAboveItCouldGiveAnotherReaderOtherRows(String expression, boolean used) {
        String steps = """
                - generate: {rows: 3}
                - {name: drawn, map: %s AS u}
                - {filter: u IS NOT NULL, cache: 1h}
                - join: {with: drawn, using: u}
                - aggregate: count(*)
                - take: 1
                """.formatted(expression);

        assertThat(cli.rows(steps)).containsExactly("3");
        assertThat(cli.call("explain", steps).out().contains("from the cache")).isEqualTo(used);
    }

    @Test
    void aResultWithoutItsBadRowsCountsOnlyOnceTheyArePublished() {
        cli.write("in.csv", "k\n1\nx\n");
        String steps = "- {read: {path: in.csv, schema: k INT, badRows: {path: bad, max: 1}}, cache: 1h}\n";

        assertThat(cli.call("run", steps + "- assert: k < 0\n" + REST).status()).isEqualTo(1);
        assertThat(cli.call("run", steps + REST).err()).contains("set aside under badRows: 1");
        assertThat(cli.call("explain", steps + REST).out()).contains("from the cache");
    }

    @Test
    void aStepWithoutRowsOfItsOwnCannotBeCached() {
        assertThat(cli.call("run", "- generate: {rows: 1}\n- {take: 1, cache: 1h}")
                        .err())
                .contains("take-2", "no rows of its own to cache");
    }
}
