package dev.dataflow.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark reads what Dataflow writes, and Dataflow what Spark writes. Each makes the same awkward rows on its own. */
class SparkInteropIT {
    private static final Path LAUNCHER = Path.of(System.getProperty("project.root"), "dataflow");

    /** What Spark needs to read and write CSV as RFC 4180 has it. */
    private static final Map<String, String> STANDARD_CSV = Map.of(
            "header", "true",
            "escape", "\"",
            "multiLine", "true",
            "ignoreLeadingWhiteSpace", "false",
            "ignoreTrailingWhiteSpace", "false");

    /** Without a nullValue, Spark takes a quoted empty text for NULL too. */
    private static final Map<String, String> OUR_CSV_VALUES = Map.of("nullValue", "\\N");

    private static final String MICROSECONDS =
            "map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS', 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')";

    private static final SparkSession SPARK = SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.parquet.outputTimestampType", "INT96")
            .getOrCreate();

    @TempDir
    Path data;

    @AfterAll
    static void stopSpark() {
        SPARK.stop();
    }

    @ParameterizedTest
    @CsvSource({
        "parquet, snappy,",
        "parquet, none,",
        "parquet, gzip,",
        "parquet, zstd,",
        "parquet, snappy, 'part, day'",
        "csv, none,",
        "csv, gzip,",
        "csv, zstd,",
        "csv, none, 'part, day'",
        "json, none,",
        "json, gzip,",
        "json, zstd,",
        "json, none, 'part, day'"
    })
    void sparkReadsOurFiles(String format, String compression, String partitionBy) throws Exception {
        List<AwkwardColumn> columns = AwkwardColumn.heldBy(format);
        dataflow(
                "generate: {rows: " + AwkwardColumn.ROWS + "}",
                "map: |\n        "
                        + columns.stream().map(AwkwardColumn::inDuckDb).collect(joining(", ")),
                "write: {path: out, format: %s, compression: %s%s}"
                        .formatted(
                                format,
                                compression,
                                partitionBy == null ? "" : ", partitionBy: '" + partitionBy + "'"));
        Dataset<Row> expected = rows(columns);

        // Only Parquet has types of its own.
        Dataset<Row> read = (format.equals("parquet")
                        ? SPARK.read()
                        : SPARK.read().schema(expected.schema()))
                .format(format)
                .options(format.equals("csv") ? STANDARD_CSV : Map.of())
                .options(format.equals("csv") ? OUR_CSV_VALUES : Map.of())
                .load(data.resolve("out").toString());

        assertThat(texts(read, columns)).isEqualTo(texts(expected, columns));
        assertThat(types(read)).containsExactlyInAnyOrderElementsOf(types(expected));
    }

    @ParameterizedTest
    @CsvSource({
        "parquet, snappy,",
        "parquet, gzip,",
        "parquet, zstd,",
        "parquet, lz4_raw,",
        "parquet, snappy, 'part, day'",
        "csv, none,",
        "csv, gzip,",
        "csv, none, 'part, day'",
        "json, none,",
        "json, gzip,",
        "json, none, 'part, day'"
    })
    void weReadSparksFiles(String format, String compression, String partitionBy) throws Exception {
        List<AwkwardColumn> columns = AwkwardColumn.heldBy(format);
        DataFrameWriter<Row> writer = rows(columns)
                .write()
                .format(format)
                .options(format.equals("csv") ? STANDARD_CSV : Map.of())
                .option("compression", compression);
        (partitionBy == null ? writer : writer.partitionBy(partitionBy.split(", ", -1)))
                .save(data.resolve("in").toString());
        try (Stream<Path> files = Files.walk(data.resolve("in"))) {
            assertThat(files.map(file -> file.getFileName().toString())).contains("_SUCCESS", "._SUCCESS.crc");
        }

        assertThat(texts(copied("{path: in}"), columns)).isEqualTo(texts(rows(columns), columns));
    }

    @Test
    void sparksBackslashEscapesAreReadWithTheOptionThatTheRefusalNames() throws Exception {
        List<AwkwardColumn> columns = AwkwardColumn.heldBy("csv");
        rows(columns)
                .write()
                .option("header", "true")
                .option("ignoreLeadingWhiteSpace", "false")
                .option("ignoreTrailingWhiteSpace", "false")
                .csv(data.resolve("in").toString());

        assertThatThrownBy(() -> copied("{path: in}")).hasMessageContaining("set escape");
        assertThat(texts(copied("{path: in, escape: '\\'}"), columns)).isEqualTo(texts(rows(columns), columns));
    }

    @ParameterizedTest
    @CsvSource({"json", "csv"})
    void sparkInfersDoublesFromNanAndTheInfinities(String format) throws Exception {
        dataflow(
                "sql: SELECT unnest(['nan', 'inf', '-inf']::DOUBLE[]) AS x",
                "write: {path: out, format: " + format + "}");

        assertThat(SPARK.read()
                        .format(format)
                        .option("header", "true")
                        .option("inferSchema", "true")
                        .load(data.resolve("out").toString())
                        .collectAsList())
                .extracting(row -> row.get(0))
                .containsExactlyInAnyOrder(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
    }

    /** What Dataflow reads, by way of Parquet. */
    private Dataset<Row> copied(String read) throws IOException, InterruptedException {
        dataflow("read: " + read, "write: {path: out}");
        return SPARK.read().parquet(data.resolve("out").toString());
    }

    private void dataflow(String... steps) throws IOException, InterruptedException {
        Path job = Files.writeString(
                data.resolve("job.yaml"),
                """
                apiVersion: dataflow.dev/v1alpha1
                kind: DataflowJob
                metadata: {name: interop}
                spec:
                  parallelism: 2
                  pipeline:
                """ + Stream.of(steps).map(step -> "    - " + step + "\n").collect(joining()));
        new Command("dataflow run", List.of(LAUNCHER.toString(), "run", job.toString()), data).run();
    }

    private static Dataset<Row> rows(List<AwkwardColumn> columns) {
        return SPARK.range(0, AwkwardColumn.ROWS, 1, 2)
                .selectExpr(columns.stream().map(AwkwardColumn::inSpark).toArray(String[]::new));
    }

    private static List<String> types(Dataset<Row> rows) {
        return Stream.of(rows.schema().fields())
                .map(field -> field.name() + " " + field.dataType().catalogString())
                .toList();
    }

    /** Each row as JSON, which tells NULL from any text, with each value in its column's type. */
    private static List<String> texts(Dataset<Row> rows, List<AwkwardColumn> columns) {
        return rows
                .selectExpr(columns.stream().map(AwkwardColumn::typed).toArray(String[]::new))
                .selectExpr("to_json(struct(*), " + MICROSECONDS + ")")
                .as(Encoders.STRING())
                .collectAsList()
                .stream()
                .sorted()
                .toList();
    }
}
