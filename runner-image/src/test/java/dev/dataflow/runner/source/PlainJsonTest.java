package dev.dataflow.runner.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.source.file.Input;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lines that look plain are read without the usual checks, and must still give what those give. */
class PlainJsonTest {
    private static final List<String> NUMBERS = List.of(
            "7",
            "-0",
            "1.0",
            "12.50",
            "1.255",
            "1e-400",
            "40000",
            "0.00001",
            "0.30000000000000004",
            "1.00000000000000001",
            "9007199254740993",
            "9223372036854775808",
            "01",
            "\"7\"",
            "true",
            "null");
    private static final List<String> TIMES = Stream.of(
                    "01-31 23:59:59",
                    "02-01T00:00:00.123456Z",
                    "02-30 00:00:00",
                    "01-01 00:00:00.1234567",
                    "01-01 00:00:00+02",
                    "01-01",
                    "01-01 24:00:00")
            .map(time -> "\"2026-" + time + "\"")
            .toList();
    private static final List<String> OTHERS = List.of(
            "\"a, {b}\"",
            "\"\\\"\\\\\"",
            "\"é\\u00e9\"",
            "false",
            "nul",
            "[1]",
            "1, \"other\": {\"x\": [1, \"]\"]}",
            "1, \"x\": 2",
            "1, \"X\": 2",
            "1, \"\\u0078\": 2");

    @RegisterExtension
    final Inputs inputs = new Inputs();

    /** Its first row, or that it is refused. */
    private String read(FileSource batch) {
        try {
            return inputs.rows(batch, 1).get(0);
        } catch (DataflowException e) {
            return e.failure().code().toString();
        }
    }

    /** A file that is large and old enough for DuckDB's own reader. */
    private FileSource rested(Watch watch, String name, String lines) {
        inputs.with(name, lines + " ".repeat(Input.SMALL_FILE_BYTES) + "\n")
                .change(() -> Files.setLastModifiedTime(inputs.path(name), FileTime.fromMillis(0)));
        return watch.next().orElseThrow();
    }

    @Test
    void aFileThatGrowsUnderDuckDbsReaderIsReadAgain() {
        FileSource batch = rested(
                new Watch(inputs, "in/*.json", "schema", "file_index INT"), "in/a.json", "{\"file_index\":7}\r\n");
        Source.Scan scan = batch.scan(inputs.database(), batch.columns(), new Share(0, 1));
        assertThat(scan.query()).contains("read_json(");
        inputs.append("in/a.json", "{\"file_index\":8}\n");
        assertThat(Inputs.refusal(scan::verify)).startsWith("StorageError");
        assertThat(inputs.rows(batch, 1)).containsExactly("7");
    }

    @Test
    void duckDbsReaderGivesFoldersAndOddLinesAsTheOtherDoes() {
        Watch watch = new Watch(inputs, "in", "format", "json", "schema", "file_index INT, day INT");
        assertThat(watch.rows(rested(watch, "in/day=1/a", "{\"file_index\":7}\r\n")))
                .containsExactly("7|1");
        assertThat(watch.rows(rested(watch, "in/b", "{\"day\":2}\r{\"day\":3}\n")))
                .containsExactly("NULL|2", "NULL|3");
        assertThat(Inputs.refusal(() -> watch.rows(rested(watch, "in/c", "{\"day\":1}\n{\"day\":2}{\"day\":3}\n"))))
                .startsWith("BadData: in/c, line 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"BIGINT", "SMALLINT", "DOUBLE", "DECIMAL(20, 2)", "TIMESTAMP", "VARCHAR", "BOOLEAN"})
    void aLineGivesTheSameBesideOneThatIsNotPlain(String type) {
        Watch watch = new Watch(inputs, "in/*.json", "schema", "x " + type);
        List<String> values = switch (type) {
            case "TIMESTAMP" -> TIMES;
            case "BOOLEAN" -> List.of("true", "1", "\"true\"");
            case "VARCHAR" -> Stream.concat(NUMBERS.stream(), OTHERS.stream()).toList();
            default -> NUMBERS;
        };
        int files = 0;
        int quick = 0;
        for (String value : values) {
            String line = "{\"x\": " + value + "}\n";
            inputs.with("in/" + ++files + ".json", line);
            FileSource alone = watch.next().orElseThrow();
            inputs.with("in/" + ++files + ".json", line + "{}\n");
            String checked = read(watch.next().orElseThrow());
            assertThat(read(alone)).as(line).isEqualTo(checked);
            if (!alone.scan(inputs.database(), alone.columns(), new Share(0, 1))
                    .query()
                    .contains("json_keys")) {
                quick++;
                assertThat(read(rested(watch, "in/" + ++files + ".json", line)))
                        .as(line)
                        .isEqualTo(checked);
            }
        }
        assertThat(quick).isPositive().isLessThan(values.size());
    }
}
