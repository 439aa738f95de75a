package dev.dataflow.runner.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoundTripTest {
    @RegisterExtension
    final Inputs volume = new Inputs();

    private static final String ROWS = """
            FROM (VALUES
                (1::BIGINT, 1e100::DOUBLE, '', true, DATE '2024-02-29', TIMESTAMP '2024-01-02 03:04:05.678', TIMESTAMPTZ '2024-01-02 03:04:05+02'),
                (NULL, NULL, NULL, NULL, NULL, NULL, NULL),
                (-9223372036854775807, 'nan', E' a;"b",\\r\\nc\\\\ ', false, NULL, NULL, NULL),
                (0, 0.1::DOUBLE + 0.2, 'NULL', NULL, NULL, NULL, NULL),
                (0, '-inf', '#', NULL, NULL, NULL, NULL)) AS t(i, "d,""e", s, b, day, ts, tz)
            """;

    @ParameterizedTest
    @ValueSource(strings = {"part-0.csv", "f.json", "part-0.csv.gz", "f.json.zst"})
    void whatDuckDbWritesReadsBackTheSame(String name) {
        volume.copy(ROWS, "f.parquet").copy(ROWS, name, name.contains("csv") ? "FORMAT csv" : "FORMAT json");
        assertThat(volume.read(name)).isEqualTo(volume.read("f.parquet"));
    }

    @Test
    void aSingleColumnKeepsItsNullsAndDelimiters() {
        volume.copy("FROM (VALUES ('a;b'), (NULL), (''), ('c,d'), (NULL)) AS t(v)", "part-0.csv");
        assertThat(volume.read("part-0.csv")).containsExactly("v VARCHAR", "'a;b'", "NULL", "''", "'c,d'", "NULL");
    }

    @ParameterizedTest
    @CsvSource({
        "f.csv.GZ, gzip",
        "f.csv.zst, zstd",
        "f.txt.gz, gzip",
        "f.txt.zst, zstd",
        "f.json.gz, gzip",
        "f.json.zst, zstd"
    })
    void aCompressedFileThatIsCutShortIsRefused(String name, String compression) throws IOException {
        volume.copy(
                "FROM range(100000)",
                name,
                name.contains("json") ? "FORMAT json" : "FORMAT csv",
                "COMPRESSION " + compression);
        assertThat(volume.rows(volume.pin(name), 2).size()).isGreaterThanOrEqualTo(100_000);
        byte[] bytes = Files.readAllBytes(volume.path(name));
        assertThat(volume.with(name, Arrays.copyOf(bytes, bytes.length * 3 / 4)).refusal(name))
                .contains("BadData", name, "cut short");
    }

    @ParameterizedTest
    @CsvSource({
        "a.csv.gz, gzip",
        "a.txt.gz, gzip",
        "a.json.gz, gzip",
        "a.csv.zst, zstd",
        "a.txt.zst, zstd",
        "a.json.zst, zstd"
    })
    void filesThatWereJoinedAreReadWholeOrRefusedWhereverTheSecondIsCut(String name, String compression)
            throws IOException {
        volume.copy(
                "FROM range(20)",
                name,
                name.contains("json") ? "FORMAT json" : "FORMAT csv",
                "COMPRESSION " + compression);
        byte[] one = Files.readAllBytes(volume.path(name));
        byte[] two = Arrays.copyOf(one, 2 * one.length);
        System.arraycopy(one, 0, two, one.length, one.length);

        assertThat(volume.rows(volume.with(name, two).pin(name), 1).size()).isGreaterThanOrEqualTo(40);
        for (int length = one.length + 1; length < two.length; length += 4) {
            assertThat(volume.with(name, Arrays.copyOf(two, length)).refusal(name))
                    .contains("BadData", "cut short");
        }
        two[one.length] = 0;
        assertThat(volume.with(name, two).refusal(name)).contains("BadData", "damaged");
    }

    @Test
    void rowsOfOneColumnAboveAnEmptyLineAreNoTitle() {
        assertThat(volume.with("part-0.csv", "tags\na\n\nc|d\ne|f\n").read("part-0.csv"))
                .contains("'a'", "'c|d'")
                .hasSize(5);
        assertThat(volume.with("a.csv", "name\nAnn\nBea\nCat\n\nSmith, Bob\nLee, Cy\n")
                        .refusal("a.csv"))
                .contains("BadData", "line ");
    }

    @Test
    void totalsAboveAFootnoteAreNotTakenForData() {
        volume.with("a.csv", "item,n\na,1\nb,2\nTotal,3\n,\nSource: a shop,\n");

        assertThat(List.of(volume.refusal("a.csv"), volume.refusal("a.csv", "totalsRow", true)))
                .allMatch(text -> text.contains("line 4: the row looks like totals"));
        assertThat(volume.read("a.csv", "totalsRow", false)).hasSize(5);
    }

    @Test
    void foldersThatNumbersWouldMergeStayText() {
        assertThat(volume.with("in/v=1.1/a.txt", "a")
                        .with("in/v=1.10/a.txt", "b")
                        .read("in"))
                .contains("'a'|'1.1'", "'b'|'1.10'");
    }

    @Test
    void aMarkOfUtf8IsNotDecodedAsAnotherEncoding() {
        assertThat(volume.with("a.csv", "\uFEFFa\nb\n").refusal("a.csv", "encoding", "windows-1252"))
                .contains("unset encoding");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "text"})
    void aLimitLeavesTheRestOfCompressedFilesUnread(String format) throws IOException {
        for (String name : List.of("d/1.zst", "d/2.zst")) {
            volume.copy("SELECT range AS line FROM range(1000000)", name, "FORMAT csv", "COMPRESSION zstd");
        }
        byte[] bytes = Files.readAllBytes(volume.path("d/2.zst"));
        Source source = volume.with("d/2.zst", Arrays.copyOf(bytes, bytes.length * 3 / 4))
                .pin("d", "format", format, "schema", "line TEXT");
        Source.Scan scan = source.scan(volume.database(), source.columns(), new Share(0, 1));

        assertThat(volume.database().strings(scan.query() + " LIMIT 3")).contains("0", "1");
        scan.verify();
        assertThat(Inputs.refusal(() -> volume.rows(source, 1))).contains("2.zst", "cut short");
    }
}
