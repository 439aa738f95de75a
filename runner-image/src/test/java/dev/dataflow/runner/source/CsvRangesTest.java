package dev.dataflow.runner.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.InputFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files are cut into far more ranges than their size asks for, so that every kind of byte meets a boundary. */
class CsvRangesTest {
    private static final List<String> PARTS =
            List.of("x", "7", "y z", " ", ",", ";", "\"", "\n", "\r\n", "\r", "é", "\\", "\n1,2\n");

    @RegisterExtension
    final Inputs volume = new Inputs();

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 50));
    }

    /** A file of two columns, and its rows. */
    private record Table(String text, String delimiter, String escape, List<String> rows) {}

    private static Table table(Random random, boolean withStrayQuotes) {
        String delimiter = List.of(",", ";", "||", "§").get(random.nextInt(4));
        String escape = random.nextBoolean() ? "\"" : "\\";
        List<String> parts = PARTS.stream()
                .filter(part -> random.nextInt(3) > 0 || part.equals("x"))
                .toList();
        Supplier<String> end = () -> random.nextBoolean() || !withStrayQuotes ? "\n" : "\r\n";
        StringBuilder text = new StringBuilder(withStrayQuotes && random.nextBoolean() ? "\uFEFF" : "");
        text.append("a").append(delimiter).append("b");
        List<String> rows = new ArrayList<>();
        for (int count = 1 + random.nextInt(30); rows.size() < count; ) {
            List<String> values = Stream.generate(() -> random.ints(random.nextInt(4), 0, parts.size())
                            .mapToObj(parts::get)
                            .collect(joining()))
                    .limit(2)
                    .toList();
            String bare = withStrayQuotes ? "\\w[\\w \"é]*" : "\\w[\\w é]*";
            text.append(end.get().repeat(1 + random.nextInt(5) / 4))
                    .append(values.stream()
                            .map(value -> value.matches(bare) && random.nextBoolean()
                                    ? value
                                    : '"' + escaped(value, escape) + '"')
                            .collect(joining(delimiter)));
            rows.add("'" + String.join("'|'", values) + "'");
        }
        return new Table(text.append(end.get().repeat(random.nextInt(3))).toString(), delimiter, escape, rows);
    }

    private static String escaped(String value, String escape) {
        return value.chars()
                .mapToObj(Character::toString)
                .map(letter -> letter.equals("\"") || letter.equals(escape) ? escape + letter : letter)
                .collect(joining());
    }

    private FileSource pin(String text, Table table, boolean totalsRow) {
        return (FileSource) volume.with("f.csv", text)
                .pin(
                        "f.csv",
                        "delimiter",
                        table.delimiter(),
                        "escape",
                        table.escape(),
                        "schema",
                        "a TEXT, b TEXT",
                        "totalsRow",
                        totalsRow);
    }

    private static FileSource inPieces(FileSource source, int count) {
        InputFile file = source.files().get(0);
        List<InputFile> cut = List.of(file.inPieces((int) Math.min(file.size(), count)));
        return new FileSource(source.folder(), source.layouts(), source.fields(), List.of(), cut, false);
    }

    private List<String> inRanges(FileSource source, int count) {
        return volume.rows(inPieces(source, count), count);
    }

    private FileSource numbered(String lastRow) {
        String text = IntStream.range(0, 100_000)
                .mapToObj(id -> id + ",\"x\n7,y\"\n")
                .collect(joining("", "id,note\n", lastRow));
        return inPieces((FileSource) volume.with("f.csv", text).pin("f.csv", "schema", "id INT, note TEXT"), 500);
    }

    @Test
    void theThreadsOfOneTaskReadEachRowOnceAndALoneThreadInOrder() {
        FileSource source = numbered("");
        String rows = source.scan(volume.database(), source.columns(), new Share(0, 1))
                .query();

        assertThat(volume.database()
                        .strings("SELECT concat_ws(' ', count(*), count(DISTINCT id), count(DISTINCT note)) FROM ("
                                + rows + ")"))
                .containsExactly("100000 100000 1");
        assertThat(volume.rows(source, source.columns().subList(0, 1), new Share(0, 1)))
                .isEqualTo(
                        IntStream.range(0, 100_000).mapToObj(Integer::toString).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.5,x", "1,x,y"})
    void aFaultInTheLastRangeOfATaskIsNamedByItsLineInTheFile(String row) {
        assertThat(Inputs.refusal(() -> volume.rows(numbered(row), 1))).contains("f.csv, line 200002:");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void rangesHoldTheRowsOfTheWholeFile(int seed) {
        Random random = new Random(seed);
        Table table = table(random, true);
        boolean totalsRow = seed % 3 == 0;
        FileSource source = pin(table.text(), table, totalsRow);
        for (int count : List.of(1, 2 + random.nextInt(5), 7 + random.nextInt(30))) {
            assertThat(inRanges(source, count))
                    .as("%d ranges of %s", count, Json.write(table.text()))
                    .isEqualTo(table.rows().subList(0, table.rows().size() - (totalsRow ? 1 : 0)));
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void rowsAreThoseThatDuckDbReads(int seed) {
        Table table = table(new Random(seed), false);
        List<String> rows = inRanges(pin(table.text(), table, false), 3);
        assertThat(rows)
                .isEqualTo(volume.database()
                        .strings("SELECT '''' || a || '''|''' || b || '''' FROM read_csv("
                                + Sql.text(volume.path("f.csv").toString()) + ", delim = " + Sql.text(table.delimiter())
                                + ", auto_detect = false, header = true, columns = {a: 'TEXT', b: 'TEXT'},"
                                + " allow_quoted_nulls = false, quote = '\"', escape = " + Sql.text(table.escape())
                                + ")"));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aDamagedFileGivesTheSameRowsOrFailureInRangesAsWhole(int seed) {
        Random random = new Random(seed);
        Table table = table(random, true);
        int at = table.text().length()
                - random.nextInt(table.text().length() - table.text().indexOf('\n'));
        FileSource source = pin(new StringBuilder(table.text()).insert(at, '"').toString(), table, false);
        IntFunction<String> outcome = count -> {
            try {
                return inRanges(source, count).toString();
            } catch (DataflowException e) {
                return e.failure().detail();
            }
        };
        assertThat(outcome.apply(2 + random.nextInt(20))).isEqualTo(outcome.apply(1));
    }

    @Test
    void aLargeFileIsDividedThoughNoQuoteTellsWhereARowStarts() {
        String padding = "x".repeat(1000);
        String text = IntStream.range(0, 40_000)
                .mapToObj(id -> id + "," + padding + "\n")
                .collect(joining());
        Source source = volume.with("f.csv", "Title\n\nid,note\n" + text).pin("f.csv");
        List<String> ids = new ArrayList<>();
        for (int index = 0; index < 4; index++) {
            List<String> share = volume.rows(source, source.columns().subList(0, 1), new Share(index, 4));
            assertThat(share.size()).isBetween(9000, 11_000);
            ids.addAll(share);
        }
        assertThat(ids)
                .isEqualTo(
                        IntStream.range(0, 40_000).mapToObj(Integer::toString).toList());
    }
}
