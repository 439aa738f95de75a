package dev.dataflow.runner.source;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class WatchedWritersTest {
    private static final Duration MINUTE = Duration.ofSeconds(61);

    @RegisterExtension
    final Inputs inputs = new Inputs();

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    /** Writes a file a few bytes at a time, with pauses and restarts, and gives what the stream reads. */
    private List<String> trickle(Watch watch, String name, byte[] bytes, int step) {
        List<String> rows = new ArrayList<>();
        for (int at = 0; at < bytes.length; at += step) {
            inputs.append(name, Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + step)));
            rows.addAll(watch.restart().rows());
            rows.addAll(watch.after(Duration.ofSeconds(30)).rows());
        }
        return rows;
    }

    static Stream<Arguments> files() throws IOException {
        String table = "\uFEFFid;s\r\n1;\"a;\r\nb\"\r\n2;é\r\n";
        String objects = "{\"id\":1,\"s\":\"a;\\r\\nb\"}\r\n{\"id\":2,\"s\":\"é\"}";
        return Stream.of(
                Arguments.of("a.csv", table.getBytes(UTF_8), "UTF-8"),
                Arguments.of("a.csv", table.getBytes(UTF_16LE), "UTF-16LE"),
                Arguments.of("a.csv.gz", gzip(table), "UTF-8"),
                Arguments.of("a.json", ("\uFEFF" + objects).getBytes(UTF_8), "UTF-8"),
                Arguments.of("a.json.gz", gzip(objects), "UTF-8"),
                Arguments.of("a.json", ("[\n" + objects.replace("\r\n", ",") + "]").getBytes(UTF_8), "UTF-8"));
    }

    @ParameterizedTest
    @MethodSource("files")
    void aFileThatComesByteByByteIsReadOnce(String name, byte[] bytes, String encoding) {
        Watch watch = new Watch(inputs, name, "schema", "id INT, s VARCHAR", "encoding", encoding);
        assertThat(trickle(watch, name, bytes, name.endsWith(".gz") ? 5 : 1)).containsExactly("1|'a;\r\nb'", "2|'é'");
    }

    @Test
    void parquetWaitsForItsFooterAndIsSpreadByRowGroups() throws IOException {
        inputs.copy("FROM range(8192) AS t(id)", "whole.parquet", "ROW_GROUP_SIZE 2048");
        Watch watch = new Watch(inputs, "in/*.parquet", "schema", "id BIGINT").inBatchesOf(20_000);
        byte[] bytes = Files.readAllBytes(inputs.path("whole.parquet"));
        assertThat(trickle(watch, "in/a.parquet", Arrays.copyOf(bytes, bytes.length - 1), 9000))
                .isEmpty();
        inputs.append("in/a.parquet", "1");
        List<String> rows = new ArrayList<>(watch.rows(watch.next().orElseThrow()));
        assertThat(rows).hasSizeLessThan(8192);
        rows.addAll(watch.restart().rows());
        assertThat(rows)
                .isEqualTo(IntStream.range(0, 8192).mapToObj(Integer::toString).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.parquet", "a.json.gz", "a.json"})
    void aFileThatStaysCutShortFailsInTheEnd(String name) {
        Watch watch = new Watch(inputs, name, "schema", "id INT");
        inputs.with(name, "[{\"id\":1},");
        assertThat(watch.rows()).isEmpty();
        assertThat(watch.after(Duration.ofMinutes(9)).rows()).isEmpty();
        assertThat(watch.after(MINUTE).refusal()).startsWith("BadData: " + name);
    }

    @Test
    void aLastLineWithoutABreakIsTakenLateAndMustNotGoOn() {
        Watch watch = new Watch(inputs, "a.log");
        inputs.with("a.log", "a\nb");
        assertThat(watch.rows()).containsExactly("'a'");
        assertThat(watch.after(MINUTE).rows()).containsExactly("'b'");
        inputs.append("a.log", "\r\nc");
        assertThat(watch.restart().rows()).isEmpty();
        assertThat(watch.after(MINUTE).rows()).containsExactly("'c'");
        inputs.append("a.log", "d\n");
        assertThat(watch.refusal()).startsWith("InputChanged: a.log went on in its last line");
    }

    @Test
    void aMemberThatIsAppendedToAnArchiveIsRead() throws IOException {
        inputs.with("a.csv.gz", gzip("id\n1\n"));
        Watch watch = new Watch(inputs, "a.csv.gz");
        assertThat(watch.rows()).containsExactly("1");
        assertThat(trickle(watch, "a.csv.gz", gzip("2\n"), 5)).containsExactly("2");
    }

    @Test
    void aRowIsHeldBackWhileItMayBeTheTotals() {
        Watch watch = new Watch(inputs, "a.csv", "schema", "s VARCHAR, n INT", "totalsRow", true).inBatchesOf(1);
        assertThat(trickle(watch, "a.csv", "s,n\na,1\nb,2\nTotal,3\n\n".getBytes(UTF_8), 4))
                .containsExactly("'a'|1", "'b'|2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a\n", "a\nc\n", "x\ny\nz\n"})
    void aFileThatIsRewrittenFailsTheStreamUntilItIsRenamed(String text) {
        inputs.with("in/a.log", "a\nb\n");
        Watch watch = new Watch(inputs, "in");
        assertThat(watch.rows()).hasSize(2);
        String position = watch.position();
        inputs.with("in/.new", text).move("in/.new", "in/a.log");
        assertThat(watch.refusal()).startsWith("InputChanged: in/a.log was shortened, rewritten or replaced");
        assertThat(watch.restartAt(position).refusal()).startsWith("InputChanged: in/a.log");
        inputs.move("in/a.log", "in/b.log");
        assertThat(watch.restartAt(position).rows()).hasSize(text.length() / 2);
    }

    @Test
    void aFailureLosesNoFileThatCameBeforeIt() {
        Watch watch = new Watch(inputs, "in/*.csv", "schema", "id INT");
        inputs.with("in/b.csv", "other\n1\n");
        assertThat(watch.rows()).isEmpty();
        inputs.with("in/a.csv", "id\n1\n")
                .change(() -> Files.setLastModifiedTime(inputs.path("in/a.csv"), FileTime.fromMillis(0)));
        assertThat(watch.rows(watch.after(MINUTE).next().orElseThrow())).containsExactly("1");
        assertThat(watch.refusal()).startsWith("BadData: in/b.csv");
    }

    @Test
    void aLongerCopyOnlyAddsItsNewRows() {
        inputs.with("in/a.log", "a\n");
        Watch watch = new Watch(inputs, "in");
        assertThat(watch.rows()).containsExactly("'a'");
        inputs.with("in/.new", "a\nb\n").move("in/.new", "in/a.log");
        assertThat(watch.rows()).containsExactly("'b'");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void logsAreFollowedThroughARotation(boolean isStopped) {
        inputs.with("in/a.1.log", "1\n").with("in/a.log", "2\n");
        Watch watch = new Watch(inputs, "in");
        assertThat(watch.rows()).hasSize(2);
        inputs.append("in/a.log", "3\n")
                .move("in/a.1.log", "in/a.2.log")
                .move("in/a.log", "in/a.1.log")
                .with("in/a.log", "4\n");
        assertThat((isStopped ? watch.restart() : watch).rows()).containsExactly("'3'", "'4'");
    }

    @Test
    void aFileThatIsGoneBeforeItsTaskReadsItRestartsTheStream() {
        Watch watch = new Watch(inputs, "in/*.log");
        inputs.with("in/a.log", "a\n");
        FileSource batch = watch.next().orElseThrow();
        inputs.delete("in/a.log");
        assertThat(Inputs.refusal(() -> watch.rows(batch))).startsWith("StorageError: in/a.log was removed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "csv", "txt"})
    void aLargeFileIsSpreadOverBatchesAndTasks(String extension) {
        Watch watch = new Watch(inputs, "a." + extension, "schema", "line VARCHAR").inBatchesOf(2_200_000);
        List<String> values = IntStream.range(0, 4700)
                .mapToObj(index -> index + "x".repeat(1000))
                .toList();
        String form = Map.of("json", "{\"line\":\"%s\"}\n", "csv", "\"%s\"\n", "txt", "%s\n")
                .get(extension);
        inputs.with(
                "a." + extension,
                values.stream().map(form::formatted).collect(joining("", extension.equals("csv") ? "line\n" : "", "")));
        List<FileSource> batches = watch.batches();
        assertThat(batches).extracting(FileSource::maxTasks).containsExactly(2, 2, 1);
        assertThat(batches.stream()
                        .flatMap(batch -> watch.rows(batch).stream())
                        .sorted()
                        .toList())
                .isEqualTo(
                        values.stream().map(value -> "'" + value + "'").sorted().toList());
    }
}
