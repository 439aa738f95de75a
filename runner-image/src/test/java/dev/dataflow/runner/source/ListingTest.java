package dev.dataflow.runner.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.duckdb.QueryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ListingTest {
    @RegisterExtension
    final Inputs volume = new Inputs();

    private void withFiles(String... names) {
        Stream.of(names).forEach(name -> volume.with(name, name));
    }

    private String found(String path) {
        return String.join(" ", volume.rows(volume.pin(path), 1)).replace("'", "");
    }

    @Test
    void aFolderIsReadRecursivelyInNameOrderWithoutHiddenNames() {
        withFiles("_in/b.txt", "_in/a/z.LOG", "_in/_SUCCESS", "_in/.b.txt.crc", "_in/_tmp/c.txt");
        assertThat(found("_in")).isEqualTo("_in/a/z.LOG _in/b.txt");
    }

    @Test
    void globsMatchEachFileOnce() {
        withFiles("d/a1.txt", "d/b2.txt", "d/_c.txt", "d/x/a3.txt", "d/x/y/a4.txt", "d/.h/a5.txt");
        assertThat(found("d/*.txt")).isEqualTo("d/a1.txt d/b2.txt");
        assertThat(found("d/?[2-9].txt")).isEqualTo("d/b2.txt");
        assertThat(found("d/{a*,*1.txt,x/{y,z}}")).isEqualTo("d/a1.txt d/x/y/a4.txt");
        assertThat(found("d/**/a*")).isEqualTo("d/a1.txt d/x/a3.txt d/x/y/a4.txt");
        assertThat(found("d/x/**.txt")).isEqualTo(found("d/x/**")).isEqualTo("d/x/a3.txt d/x/y/a4.txt");
        assertThat(found("d/_*")).isEqualTo("d/_c.txt");
        assertThat(volume.refusal("d/x/{..,q}/a1.txt")).startsWith("InputNotFound");
    }

    @Test
    void aNameThatExistsIsNoGlob() {
        volume.with("[a]/x{1}*.csv", "v\n1\n").with("a/x1.csv", "v\n2\n").with("[a]/x{1}y.csv", "v\n3\n");
        volume.copy("SELECT 4 AS v", "[a]/p?.parquet");
        assertThat(volume.read("[a]/x{1}*.csv")).containsExactly("v BIGINT", "1");
        assertThat(volume.read("[a]/*.csv")).containsExactly("v BIGINT", "1", "3");
        assertThat(volume.read("[a]/*.parquet")).containsExactly("v INTEGER", "4");
    }

    @Test
    void linksAreFollowedButNotInCircles() throws IOException {
        withFiles("d/a.txt", "other/b.txt");
        Files.createSymbolicLink(volume.path("d/link"), volume.path("other"));
        Files.createSymbolicLink(volume.path("other/back"), volume.path("d"));
        assertThat(found("d")).isEqualTo(found("d/**/*.txt")).isEqualTo("d/a.txt other/b.txt");
        Files.createSymbolicLink(volume.path("d/gone.txt"), volume.path("nowhere"));
        assertThat(volume.refusal("d")).contains("InputNotFound", "d/gone.txt", "broken link");
    }

    @Test
    void nothingToReadNeedsAllowEmptyAndSchema() {
        assertThat(volume.refusal("none/*.csv")).contains("InputNotFound", "none/*.csv");
        assertThat(volume.refusal("none", "allowEmpty", true)).contains("InvalidJob", "schema");
        assertThat(volume.read("none", "allowEmpty", true, "schema", "a int, \"b c\" text[]"))
                .containsExactly("a INTEGER, b c VARCHAR[]");
    }

    @Test
    void unclearFormatsAndOptionsOfOtherFormatsAreRefused() {
        withFiles("d/a.txt", "d/b.csv", "c.dat");
        assertThat(volume.refusal("d")).contains("d/a.txt", "d/b.csv", "format");
        assertThat(volume.refusal("c.dat")).contains("c.dat", "format");
        assertThat(volume.read("c.dat", "format", "text")).containsExactly("line VARCHAR", "'c.dat'");
        assertThat(volume.refusal("d/a.txt", "header", true)).contains("header does not apply");
        assertThat(volume.refusal("d/b.csv", "encoding", "klingon")).contains("InvalidJob", "klingon");
        assertThat(volume.refusal("d/b.csv", "dateFormat", "%Y%Q")).contains("InvalidJob", "dateFormat");
    }

    @Test
    void aSchemaIsNothingButNamesAndTypes() {
        volume.with("a.csv", "a\n1\n");
        for (String schema : List.of(
                "a",
                "a NUMBR",
                "a INT, A INT",
                "a INT)); SELECT ((1",
                "a INT)), (SELECT (1",
                "a INT)) FROM range((1",
                "a INT)) WHERE (random() > (1")) {
            assertThat(volume.refusal("a.csv", "schema", schema)).as(schema).startsWith("InvalidJob: schema");
        }
        assertThat(volume.refusal("a.csv", "schema", "b INT")).contains("column b", "they have a");
    }

    @Test
    void aFileThatChangesOrVanishesFailsTheRead() throws IOException {
        Source source = volume.with("a.csv", "a\n1\n").pin("a.csv");
        Source.Scan scan = source.scan(volume.database(), source.columns(), new Share(0, 1));
        Files.setLastModifiedTime(volume.path("a.csv"), FileTime.fromMillis(0));
        assertThat(Inputs.refusal(scan::verify)).contains("InputChanged", "a.csv changed");
        Files.delete(volume.path("a.csv"));
        QueryException error = catchThrowableOfType(
                QueryException.class, () -> volume.database().strings(scan.query()));
        assertThat(scan.explain(error).orElseThrow().code()).isEqualTo(FailureCode.INPUT_CHANGED);
        assertThat(Inputs.refusal(() -> volume.rows(source, 1))).contains("InputChanged", "a.csv was removed");
    }

    @Test
    void aScanTakesNoBlameForAnotherError() {
        Source source = volume.with("a.csv", "a\nx\n").pin("a.csv");
        Source.Scan scan = source.scan(volume.database(), source.columns(), new Share(0, 1));
        QueryException error = catchThrowableOfType(
                QueryException.class, () -> volume.database().strings("SELECT a::INT FROM (" + scan.query() + ")"));
        assertThat(scan.explain(error)).isEmpty();
    }
}
