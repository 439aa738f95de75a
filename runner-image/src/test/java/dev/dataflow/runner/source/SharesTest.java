package dev.dataflow.runner.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Slice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharesTest {
    @RegisterExtension
    final Inputs volume = new Inputs();

    private static final List<Integer> COUNTS = List.of(1, 2, 3, 7);

    private void assertSharesHold(Source source, List<String> expected) {
        for (int count : COUNTS) {
            assertThat(volume.rows(source, count).equals(expected))
                    .as("every row once, in order, from %d shares", count)
                    .isTrue();
        }
    }

    @Test
    void everyPieceIsInOneShareAndSharesAreEven() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            List<InputFile> files = IntStream.range(0, 1 + random.nextInt(20))
                    .mapToObj(index -> new InputFile("f" + index, random.nextInt(5 << 20), 0).inByteRanges())
                    .toList();
            int count = 1 + random.nextInt(40);
            List<List<Slice>> shares = IntStream.range(0, count)
                    .mapToObj(index -> Slice.of(files, new Share(index, count)))
                    .toList();
            assertThat(pieces(shares.stream().flatMap(List::stream)))
                    .isEqualTo(pieces(files.stream().map(Slice::whole)));
            long even = files.stream().mapToLong(InputFile::size).sum() / count;
            assertThat(shares)
                    .allSatisfy(share -> assertThat(share.stream()
                                    .mapToLong(slice ->
                                            slice.file().size() / slice.file().pieces() * (slice.to() - slice.from()))
                                    .sum())
                            .isLessThan(even + (3 << 20)));
        }
    }

    private static List<String> pieces(Stream<Slice> slices) {
        return slices.flatMap(slice -> IntStream.range(slice.from(), slice.to())
                        .mapToObj(piece -> slice.file().name() + "/" + piece))
                .toList();
    }

    @Test
    void textIsDividedAtLineBreaks() {
        Random random = new Random(2);
        List<String> lines = IntStream.range(0, 6000)
                .mapToObj(index ->
                        index % 9 == 0 ? "" : index + "é".repeat(index == 3001 ? 1_200_000 : random.nextInt(500)))
                .toList();
        Source source = volume.with(
                        "f.txt",
                        lines.stream()
                                .map(line -> line + (random.nextBoolean() ? "\n" : "\r\n"))
                                .collect(joining()))
                .pin("f.txt");
        assertThat(source.maxTasks()).isGreaterThan(3);
        assertSharesHold(source, lines.stream().map(line -> "'" + line + "'").toList());
    }

    @Test
    void textKeepsItsOrderWhenItIsStored() {
        Source source = volume.copy("FROM range(1000000)", "f.txt", "FORMAT csv", "HEADER false")
                .pin("f.txt");
        String query = source.scan(volume.database(), source.columns(), new Share(0, 1))
                .query();
        volume.copy("WITH input AS MATERIALIZED (" + query + ") FROM input", "f.parquet");
        volume.database().execute("CREATE TABLE stored AS " + query);
        assertThat(volume.database()
                        .strings(
                                "SELECT count(*) FROM stored WHERE line::BIGINT = rowid UNION ALL SELECT count(*) FROM "
                                        + Sql.text(volume.path("f.parquet").toString())
                                        + " WHERE line::BIGINT = file_row_number"))
                .containsExactly("1000000", "1000000");
    }

    @Test
    void aLineThatStartsOnABoundaryIsReadOnce() {
        List<String> lines = IntStream.range(0, 3072)
                .mapToObj(index -> ("0".repeat(1023) + index).substring(("" + index).length()))
                .toList();
        Source source = volume.with("f.txt", String.join("\n", lines) + "\n").pin("f.txt");
        assertSharesHold(source, lines.stream().map(line -> "'" + line + "'").toList());
    }

    @Test
    void jsonLinesAreDividedButIndentedObjectsAreNot() {
        String padding = "x".repeat(1000);
        String text = IntStream.range(0, 3500)
                .mapToObj(index -> "{\"i\":" + index + ",\"s\":\"" + padding + "\"}\r\n\n")
                .collect(joining());
        Source source = volume.with("f.json", "\uFEFF" + text).pin("f.json");
        assertThat(source.maxTasks()).isEqualTo(3);
        assertSharesHold(
                source,
                IntStream.range(0, 3500)
                        .mapToObj(index -> index + "|'" + padding + "'")
                        .toList());
        assertThat(volume.with("f.json", text.replace(",", ",\n")).pin("f.json").maxTasks())
                .isEqualTo(1);
    }

    @Test
    void parquetIsDividedByRowGroups() {
        volume.copy("SELECT range AS file_row_number FROM range(5, 20005)", "d/k=1/f.parquet", "ROW_GROUP_SIZE 2048");
        volume.copy("SELECT 7::BIGINT AS file_row_number", "d/k=2/f.parquet");
        Source source = volume.pin("d");
        assertThat(source.maxTasks()).isEqualTo(11);
        assertSharesHold(
                source,
                Stream.concat(IntStream.range(5, 20005).mapToObj(value -> value + "|1"), Stream.of("7|2"))
                        .toList());
        assertThat(volume.rows(source, List.of(), new Share(0, 2)).size()).isBetween(8000, 14_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"f.csv", "f.txt"})
    void aFileThatIsOutOfReachForAMomentIsNoBadData(String name) throws IOException {
        Source source = volume.with(name, "a\nx\n").pin(name);
        Source.Scan scan = source.scan(volume.database(), source.columns(), new Share(0, 1));
        Path away = Files.move(volume.path(name), volume.path("away"));
        QueryException error = catchThrowableOfType(
                QueryException.class, () -> volume.database().strings(scan.query()));
        Files.move(away, volume.path(name));

        assertThat(scan.explain(error).orElseThrow().code()).isEqualTo(FailureCode.STORAGE_ERROR);
    }

    @Test
    void manySmallFilesTakeOneScan() {
        IntStream.range(100, 300).forEach(index -> volume.with("d/k=" + index + "/f.csv", "v\n" + index + "\n"));
        Source source = volume.pin("d");
        assertThat(source.scan(volume.database(), source.columns(), new Share(0, 2))
                        .query())
                .containsOnlyOnce("dataflow_read");
        assertSharesHold(
                source,
                IntStream.range(100, 300).mapToObj(index -> index + "|" + index).toList());
    }
}
