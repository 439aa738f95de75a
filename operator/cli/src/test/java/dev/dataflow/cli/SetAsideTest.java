package dev.dataflow.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SetAsideTest {
    private static final String READ = "- read: {path: in, schema: id INT, badRows: {path: bad, max: %d}}\n";

    private Cli cli;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        cli = new Cli(folder);
    }

    /** Three files of 50,000 rows, each with two bad ones in its second half. */
    private void writeInput(String extension) {
        boolean csv = extension.equals("csv");
        String format = (csv ? "%s,%s" : "{\"id\":\"%s\",\"note\":\"%s\"}") + "\n";
        for (String name : List.of("a", "b", "c")) {
            cli.write(
                    "in/" + name + "." + extension,
                    IntStream.range(0, 50_000)
                            .mapToObj(id -> id == 30_000
                                    ? "cut\n"
                                    : format.formatted(id == 40_000 ? "x" : id, id == 40_000 ? "boom" : "n".repeat(50)))
                            .collect(joining("", csv ? "id,note\n" : "\n", "")));
        }
    }

    @Test
    void theRowsThatWereSetAsideAreCounted() {
        cli.write("in/a.csv", "id\n1\nx\ny\n");

        assertThat(cli.call("run", READ.formatted(2) + "- take: 1").err()).contains("rows set aside under badRows: 2");
    }

    @ParameterizedTest
    @CsvSource({"csv, 1", "csv, 5", "json, 5"})
    void everyRowIsEitherReadOrSetAside(String extension, String parallelism) {
        writeInput(extension);
        String steps = READ.formatted(6) + """
                - filter: CASE WHEN note = 'boom' OR note IS NULL THEN error('a bad row got through') ELSE true END
                - aggregate: count(*)
                - take: 1
                """;

        assertThat(cli.call("run", steps, "-o", "csv", "--parallelism", parallelism)
                        .lines())
                .endsWith("149994");
        assertThat(cli.duckDb("SELECT concat_ws(' ', file, line, text[:3]) FROM '$DIR/bad/*.csv'"))
                .isEqualTo(Stream.of("a", "b", "c")
                        .map(name -> "in/" + name + "." + extension)
                        .flatMap(file -> Stream.of(
                                file + " 30002 cut", file + " 40002 " + (extension.equals("csv") ? "x,b" : "{\"i")))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "3"})
    void oneMoreThanTheMostOverAllTasksFailsAndPublishesNothing(String parallelism) {
        writeInput("csv");
        Cli.Outcome outcome = cli.call("run", READ.formatted(5) + "- write: {path: out}", "--parallelism", parallelism);

        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err())
                .contains("step read-1", "the 5 that badRows.max allows", "in/a.csv, line 30002", "1 field");
        assertThat(cli.files()).allMatch(file -> file.startsWith("in"));
    }

    @Test
    void aSchemaThatNoRowFitsIsBlamedRatherThanTheStepsBelow() {
        cli.write("in/a.csv", "id,v\nx,1\ny,2\n");

        assertThat(cli.call("run", READ.formatted(1) + "- aggregate: sum(v)\n- take: 1")
                        .err())
                .contains("badRows.max", "in/a.csv, line 2");
    }

    @Test
    void eachRunAddsToTheRowsOfEarlierOnes() {
        String steps = "- read: {path: in, badRows: {path: 'in/_bad/${day}', max: 1}}\n- take: 1";
        for (String rows : List.of("", "first\n", "", "second\n")) {
            cli.write("in/a.csv", "id,v\n1,2\n" + rows);
            cli.call("run", steps, "--param", "day=mon").lines();
        }

        assertThat(cli.rows("- read: {path: in/_bad/mon}\n- map: file, line, text\n- sort: text\n- take: 9"))
                .containsExactly("in/a.csv,3,first", "in/a.csv,3,second");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            in         | in/bad  | would be read by this step's next run
            in/*.csv   | in      | would be read by this step's next run
            **/*.csv   | x/y     | would be read by this step's next run
            in/a.csv   | in      | in/a.csv lies in badRows.path
            in         | out/bad | overlaps
            in         | other   | give badRows a folder of its own
            """)
    void aFolderThatIsNotItsOwnIsRefused(String path, String bad, String message) {
        cli.write("in/a.csv", "id,v\n1,2\n3\n");
        cli.write("other/notes.csv", "a,b\n1,2\n");
        Cli.Outcome outcome = cli.call(
                "run", "- read: {path: '%s', badRows: {path: %s, max: 9}}\n- write: {path: out}".formatted(path, bad));

        assertThat(outcome.err()).contains(message);
        assertThat(cli.files()).containsExactly("in", "in/a.csv", "other", "other/notes.csv");
    }
}
