package dev.dataflow.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.Json;
import dev.dataflow.runner.duckdb.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WriteTest {
    private static final String ROWS = "- generate: {rows: 1000}\n";

    private Cli cli;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        cli = new Cli(folder);
    }

    @ParameterizedTest
    @CsvSource({"parquet, parquet", "csv, csv", "json, json", "text, txt"})
    void filesInNameOrderKeepASortAndReadBack(String format, String extension) {
        cli.call(
                        "run",
                        ROWS + "- sort: id DESC\n- map: \"'é \\\",' || id AS line\"\n- write: {path: it's/out, format: "
                                + format + "}",
                        "--parallelism",
                        "3")
                .lines();

        assertThat(cli.files())
                .containsExactly(
                        "it's",
                        "it's/out",
                        "it's/out/_SUCCESS",
                        "it's/out/part-00000." + extension,
                        "it's/out/part-00001." + extension,
                        "it's/out/part-00002." + extension);
        String files = "$DIR/it''s/out/part-*";
        String inOrder = format.equals("parquet")
                ? "SELECT line AS content FROM read_parquet('" + files + "')"
                : "FROM read_text('" + files + "') ORDER BY filename";
        assertThat(cli.duckDb("SELECT unnest(regexp_extract_all(content, '\\d+')) FROM (" + inOrder + ")"))
                .isEqualTo(IntStream.range(0, 1000)
                        .mapToObj(i -> Integer.toString(999 - i))
                        .toList());
        String readBack = """
                - read: {path: it's/out}
                - aggregate: >
                    list(line ORDER BY line) = list_sort(list_transform(range(1000), lambda i: 'é ",' || i))
                - take: 1
                """;
        assertThat(cli.call("run", readBack, "-o", "csv").lines()).endsWith("true");
    }

    @ParameterizedTest
    @CsvSource({"300000, '', true", "3000000, '', false", "3000000, '- sort: id', true"})
    void aWriteKeepsEveryRowAndTheOrderOfASortOrASmallInput(int rows, String sort, boolean inOrder) {
        cli.write(
                "in.csv",
                IntStream.range(0, rows).mapToObj(id -> id + ",abcdef\n").collect(joining("", "id,note\n", "")));

        cli.call("run", "- read: {path: in.csv}\n" + sort + "\n- write: {path: out}", "--parallelism", "1")
                .lines();

        assertThat(cli.duckDb("SELECT concat_ws(' ', count(*), count(DISTINCT id)) FROM '$DIR/out/*.parquet'"
                        + (inOrder ? " WHERE id = file_row_number" : "")))
                .containsExactly(rows + " " + rows);
    }

    @Test
    void parquetHoldsEveryValueWithoutLoss() {
        cli.call("run", ROWS + """
                - aggregate: >
                    sum(id + 9007199254740993) AS total, [total] AS nested,
                    INTERVAL 1 MICROSECOND AS gap, TIMETZ '10:00:00+02' AS clock
                - write: {path: out}
                """).lines();

        assertThat(
                        cli.duckDb(
                                "SELECT concat_ws(' ', *COLUMNS(*)) FROM (SELECT COLUMNS(*)::VARCHAR FROM '$DIR/out/*.parquet')"))
                .containsExactly("9007199254741492500 [9007199254741492500] 00:00:00.000001 10:00:00+02");
    }

    @ParameterizedTest
    @ValueSource(strings = {"FLOAT", "DOUBLE"})
    void csvSpellsNanAndTheInfinitiesAsSparkDoes(String type) {
        cli.call(
                        "run",
                        "- generate: {rows: 6}\n- sort: id\n- map: >\n    id, ['nan', '-nan', 'inf', '-inf', '0.1'][id + 1]::"
                                + type + " AS x\n- write: {path: out, format: csv}",
                        "--parallelism",
                        "1")
                .lines();

        assertThat(cli.duckDb("SELECT content FROM read_text('$DIR/out/*.csv')"))
                .containsExactly("id,x\n0,NaN\n1,NaN\n2,Inf\n3,-Inf\n4,0.1\n5,\n");
        assertThat(cli.duckDb("SELECT list(x ORDER BY id)::VARCHAR FROM '$DIR/out/*.csv'"))
                .containsExactly("[nan, nan, inf, -inf, 0.1, NULL]");
        for (String schema : List.of("", ", schema: x " + type)) {
            assertThat(cli.rows("- read: {path: out" + schema + "}\n- sort: id\n- map: concat(x, '.')\n- take: 9"))
                    .containsExactly("nan.", "nan.", "inf.", "-inf.", "0.1.", ".");
        }
    }

    @Test
    void aCsvHeaderThatHoldsAnotherDelimiterReadsBackAsOneName() {
        cli.call("run", ROWS + "- map: >\n    'x;y' AS \"a;b\"\n- write: {path: out, format: csv}")
                .lines();

        assertThat(cli.call("run", "- read: {path: out}\n- take: 1", "-o", "json")
                        .lines())
                .containsExactly("{\"a;b\":\"x;y\"}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"parquet", "csv, compression: gzip", "json, compression: zstd", "parquet, compression: none"})
    void partitionValuesComeBackUnchanged(String format) {
        List<String> values = List.of("NULL", "a/b", "007", "", "__HIVE_DEFAULT_PARTITION__", "é 50%+=", "..", "n");
        String list = values.stream().map(Sql::text).collect(joining(", ", "[", "]"));
        cli.call(
                        "run",
                        "- generate: {rows: 9}\n- extend: " + Json.write(list + "[id + 1] AS _Key, id % 2 AS odd")
                                + "\n- write: {path: out, partitionBy: '_key, odd', format: " + format + "}",
                        "--parallelism",
                        "2")
                .lines();

        assertThat(
                        cli.rows(
                                "- read: {path: out}\n- sort: id\n- map: coalesce('<' || _Key || '>', 'none') AS shown, odd = id % 2\n- take: 99"))
                .isEqualTo(Stream.concat(values.stream().map(value -> "<" + value + ">,true"), Stream.of("none,true"))
                        .toList());
    }

    @Test
    void aSortIsKeptWithinEachPartition() {
        cli.call(
                        "run",
                        "- generate: {rows: 1500000}\n- extend: id % 3 AS k\n- sort: id DESC\n- write: {path: out, partitionBy: k}",
                        "--parallelism",
                        "2")
                .lines();

        assertThat(
                        cli.duckDb(
                                "SELECT count(*) FILTER (next = id - 3) FROM (SELECT id, lead(id) OVER (PARTITION BY k ORDER BY filename, file_row_number) AS next FROM '$DIR/out/*/*.parquet')"))
                .containsExactly("1499997");
    }

    @Test
    void appendAddsAndOverwritePartitionsReplacesOnlyWhatGotRows() {
        String write = "- generate: {rows: %d}\n- extend: id %% 3 AS k\n- write: {path: out, partitionBy: k, mode: %s}";
        String count = "- read: {path: out}\n- keyBy: k\n- aggregate: count(*)\n- sort: k\n- take: 9";
        cli.call("run", write.formatted(0, "append")).lines();
        assertThat(cli.rows(count)).isEmpty();

        cli.call("run", write.formatted(6, "append")).lines();
        cli.call("run", write.formatted(6, "append"), "--parallelism", "2").lines();
        assertThat(cli.rows(count)).containsExactly("0,4", "1,4", "2,4");

        cli.call("run", write.formatted(2, "overwritePartitions"), "--parallelism", "3")
                .lines();
        cli.call("run", write.formatted(0, "overwritePartitions")).lines();
        assertThat(cli.rows(count)).containsExactly("0,1", "1,1", "2,4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            append              | id AS v             | id / 2 AS V             | the column v as BIGINT, but the new rows have it as DOUBLE
            overwritePartitions | [{'a': id}] AS v    | [{'a': id::TEXT}] AS v  | no type is sure to hold both
            append              | id::INT AS v        | id AS v, 1 AS more      |
            append              | id AS v             | 'x' AS other            |
            overwritePartitions | 'x'::ENUM('x') AS v | 'y'::ENUM('y') AS v     |
            append              | id::HUGEINT AS v    | id AS v                 |
            """, quoteCharacter = '`')
    void filesAreAddedOnlyWhereTheFolderStaysOneTable(
            String mode, String first, String second, @Nullable String refusal) {
        String write = ROWS + "- map: >\n    %s, %d AS k\n- write: {path: out, partitionBy: k, mode: " + mode + "}";
        cli.call("run", write.formatted(first, 1)).lines();

        Cli.Outcome outcome = cli.call("run", write.formatted(second, 2));

        assertThat(outcome.err()).contains(refusal == null ? "Succeeded" : refusal);
        assertThat(cli.rows("- read: {path: out}\n- aggregate: count(*)\n- take: 1"))
                .containsExactly(refusal == null ? "2000" : "1000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "a, a AS b"})
    void aWrittenRowOfNullsComesBackThoughASpreadsheetsEmptyRowIsNothing(String columns) {
        cli.call(
                        "run",
                        ROWS + "- map: nullif(id % 2, 1) AS a\n- map: " + columns
                                + "\n- write: {path: out, format: csv}")
                .lines();
        cli.write("sheet.csv", columns.equals("a") ? "a\n\n1\n\n" : "a;b\n;\n1;\n\n;\n");
        String count = "- read: {path: %s}\n- aggregate: count(*), count(a)\n- take: 1";

        assertThat(cli.rows(count.formatted("out"))).containsExactly("1000,500");
        assertThat(cli.rows(count.formatted("sheet.csv"))).containsExactly("1,1");
    }

    @Test
    void noRowsMakeOneFileThatKeepsTheColumns() {
        cli.call("run", ROWS + "- filter: id < 0\n- write: {path: out}", "--parallelism", "3")
                .lines();

        assertThat(cli.files()).containsExactly("out", "out/_SUCCESS", "out/part-00000.parquet");
        assertThat(cli.rows("- read: {path: out}\n- aggregate: count(id)\n- take: 1"))
                .containsExactly("0");
    }

    @Test
    void overwriteMayReplaceWhatTheJobReads() {
        cli.write("d/1.csv", "a\n1\n2\n");
        cli.call(
                        "run",
                        "- read: {path: d}\n- map: a * 2 AS a\n- write: {path: d, format: csv, mode: overwrite}",
                        "--parallelism",
                        "2")
                .lines();

        assertThat(cli.rows("- read: {path: d}\n- sort: a\n- take: 9")).containsExactly("2", "4");
    }

    @Test
    void aSinkOnAnotherVolumeIsStagedThere(@TempDir(factory = InMemory.class) Path other) {
        cli.call("run", ROWS + "- write: {path: " + other + "/deep/out}", "--parallelism", "2")
                .lines();

        assertThat(cli.files()).isEmpty();
        assertThat(new Cli(other).files())
                .containsExactly(
                        "deep",
                        "deep/out",
                        "deep/out/_SUCCESS",
                        "deep/out/part-00000.parquet",
                        "deep/out/part-00001.parquet");
    }

    /** Linux has a second file system there. */
    static final class InMemory implements TempDirFactory {
        @Override
        public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension)
                throws IOException {
            Assumptions.assumeTrue(Files.isWritable(Path.of("/dev/shm")));
            return Files.createTempDirectory(Path.of("/dev/shm"), "dataflow-test");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            - write: {path: out}                                                     | already holds data; set mode to overwrite
            - filter: id < 0 ~- write: {path: out, mode: overwrite}                  | set allowEmpty: true
            - map: CASE id WHEN 999 THEN error('boom') END ~- write: {path: out, mode: overwrite} | step map-2: boom
            - write: {path: new}~- {from: generate-1, write: {path: out}}            | already holds data
            - write: {path: new}~- {from: generate-1, write: {path: new/inner}}      | overlaps new
            - write: {path: ., mode: overwrite}                                      | root of a volume
            - write: {path: out/../.., mode: overwrite}                              | leads out of the data folder
            - write: {path: out, mode: append}                                       | holds old.csv, which has another format
            - write: {path: new, partitionBy: day}                                   | partitionBy names day
            - write: {path: new, partitionBy: id}                                    | a column must be left
            - extend: repeat('x', 300) AS p ~- write: {path: new, partitionBy: p}    | the values of partitionBy
            - write: {path: .dataflow/x}                                             | scratch files
            - write: {path: out/old.csv, mode: overwrite}                            | out/old.csv is a file
            - extend: 1 AS b ~- write: {path: new, format: text}                     | holds one column
            - map: concat(chr(10), id) ~- write: {path: new, format: text}                 | step write-3: a line of text cannot
            """)
    void aWriteThatIsRefusedOrFailsLeavesEverythingAsItWas(String steps, String message) {
        Path old = cli.write("out/old.csv", "a\n1\n");
        for (String parallelism : List.of("1", "3")) {
            Cli.Outcome outcome = cli.call("run", ROWS + steps.replace('~', '\n'), "--parallelism", parallelism);

            assertThat(outcome.status()).isNotZero();
            assertThat(outcome.err()).contains(message);
            assertThat(cli.files()).containsExactly("out", "out/old.csv");
            assertThat(old).hasContent("a\n1\n");
        }
    }
}
