package dev.dataflow.runner.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.duckdb.Budget;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.Share;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExchangeTest {
    @TempDir
    Path folder;

    private Database database;

    @BeforeEach
    void open() {
        database = new Database(Budget.share(1), "UTC");
    }

    @AfterEach
    void close() {
        database.close();
    }

    /** Sends each query's rows from a producer of its own, and gives each consumer's query. */
    private List<String> exchange(List<String> producers, Spread spread, int buckets, int consumers)
            throws IOException {
        Assignment.Output link = new Assignment.Output(1, spread.partitioner(), buckets);
        List<ExchangeReader.Written> written = new ArrayList<>();
        for (String query : producers) {
            Path attempt = Files.createTempDirectory(folder, "odd [*] name='");
            Manifest.Partition partition =
                    new ExchangeWriter(database, new Volume(), attempt).write(query, link, spread);
            assertThat(partition.files()).hasSizeLessThanOrEqualTo(Layout.MAX_FILES_PER_PRODUCER);
            written.add(new ExchangeReader.Written(link, new TaskId(1, written.size()), attempt, partition));
        }
        return IntStream.range(0, consumers)
                .mapToObj(task -> new ExchangeReader(new Volume(), new Share(task, consumers), written).query(1))
                .toList();
    }

    private List<String> rows(String query) {
        return database.strings("SELECT CAST(t AS VARCHAR) FROM (" + query + ") AS t ORDER BY 1");
    }

    private static List<String> producers(String columns) {
        return Stream.of("0, 700", "700, 700", "700, 703", "703, 2000")
                .map(range -> "SELECT " + columns + " FROM range(" + range + ") AS numbers(n)")
                .toList();
    }

    @Test
    void everyTypeSurvivesExactlyAloneAndNested() throws IOException {
        database.execute("CREATE TABLE every AS SELECT *, '{\"a\": 1.10}'::JSON AS json, -0.0::DOUBLE AS zero,"
                + " {'HUGEINT': hugeint, 'i': [\"interval\"], 'm': MAP {1: time_tz}} AS nested,"
                + " union_value(big := hugeint) AS big_union, 1::VARIANT AS variant FROM test_all_types()");
        for (Column column : database.describe("FROM every")) {
            String query = "SELECT " + Sql.name(column.name()) + " AS value FROM every";
            String received = exchange(List.of(query), Spread.GATHERED, 1, 1).get(0);

            assertThat(database.describe(received)).as(column.name()).isEqualTo(database.describe(query));
            assertThat(rows(received)).as(column.name()).isEqualTo(rows(query));
        }
    }

    @ParameterizedTest
    @CsvSource({"3, 3", "16, 5", "16, 1", "300, 300", "300, 7"})
    void equalKeysMeetInOneConsumerAndEveryRowArrivesOnce(int buckets, int consumers) throws IOException {
        List<String> producers = producers("n, nullif(CAST(n % 50 - 25 AS HUGEINT), 0) AS k");
        List<String> received = exchange(producers, Spread.by(List.of("k")), buckets, consumers);

        assertThat(received.stream().flatMap(query -> rows(query).stream()).sorted())
                .containsExactlyElementsOf(rows(Sql.unionAll(producers)));
        assertThat(received.stream().flatMap(query -> rows("SELECT DISTINCT k FROM (" + query + ")").stream()))
                .hasSize(50);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "hash(n)",
                "nullif(n % 5, 0)",
                "42",
                "repeat('x', 200) || n",
                "CASE WHEN n % 9 = 0 THEN 'nan'::DOUBLE ELSE sin(n) END",
                "[n % 3, -n]"
            })
    void rangesFollowEachOtherInTheSortsOrder(String key) throws IOException {
        List<String> producers = producers(key + " AS k");
        List<SortKey> order = List.of(new SortKey("k", true, true));
        Function<String, List<String>> sorted = query ->
                database.strings("SELECT CAST(t AS VARCHAR) FROM (" + query + ") AS t" + SortKey.orderBy(order));

        assertThat(exchange(producers, Spread.inRanges(order), 5, 5).stream()
                        .flatMap(query -> sorted.apply(query).stream()))
                .containsExactlyElementsOf(sorted.apply(Sql.unionAll(producers)));
    }

    @Test
    void rangesOfDistinctKeysAreAboutEven() throws IOException {
        assertThat(exchange(producers("n"), Spread.inRanges(List.of(new SortKey("n", false, false))), 4, 4))
                .allSatisfy(query -> assertThat(rows(query)).hasSizeBetween(450, 550));
    }

    @Test
    void aRebalanceIsExactlyEven() throws IOException {
        List<String> received = exchange(producers("n"), Spread.EVENLY, 7, 7);

        assertThat(received).allSatisfy(query -> assertThat(rows(query)).hasSizeBetween(285, 286));
        assertThat(rows(Sql.unionAll(received))).isEqualTo(rows(Sql.unionAll(producers("n"))));
    }

    @Test
    void smallBucketsMergeAndALargeOneStandsAlone() {
        assertThat(Ranges.ofBuckets(new long[] {1, 1, 1, 100, 1, 1}, 3)).containsExactly(0, 3, 4, 6);
        assertThat(Ranges.ofBuckets(new long[] {0, 0, 9}, 3)).containsExactly(0, 1, 2, 3);
    }
}
