package dev.dataflow.runner.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TextTest {
    @RegisterExtension
    final Inputs volume = new Inputs();

    @Test
    void everyLineIsKeptExactly() {
        volume.with("d/1.txt", "\uFEFF\"a\", b \r\n\n\tx\ry\0\uFFFD\n\r\nlast")
                .with("d/2.txt", "")
                .with("d/3.txt", "\uFEFF")
                .with("d/4.txt", "\n");
        assertThat(volume.read("d"))
                .containsExactly("line VARCHAR", "'\"a\", b '", "''", "'\tx\ry\0\uFFFD'", "''", "'last'", "''");
    }

    @Test
    void otherEncodingsAreReadOnlyWhenNamed() {
        volume.with("f.txt", "a\né\n".getBytes(Charset.forName("ISO-8859-1")));
        assertThat(volume.refusal("f.txt")).contains("BadData", "f.txt, line 2", "encoding");
        assertThat(volume.read("f.txt", "encoding", "latin1")).endsWith("'a'", "'é'");
    }

    @Test
    void aLineBeyondTheLimitIsRefused() {
        assertThat(volume.with("f.txt", "x".repeat(18 << 20)).refusal("f.txt")).contains("BadData", "f.txt", "16 MiB");
    }

    @Test
    void scansCanShareAQueryAndRunTwice() {
        Source source = volume.with("f.txt", "a\nb\n").pin("f.txt");
        Supplier<String> scan = () -> source.scan(volume.database(), source.columns(), new Share(0, 1))
                .query();
        String pairs = "SELECT count(*) FROM (" + scan.get() + "), (" + scan.get() + ")";
        assertThat(volume.database().strings(pairs))
                .isEqualTo(volume.database().strings(pairs))
                .containsExactly("4");
    }
}
