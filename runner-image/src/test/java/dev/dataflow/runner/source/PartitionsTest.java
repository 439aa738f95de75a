package dev.dataflow.runner.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PartitionsTest {
    @RegisterExtension
    final Inputs volume = new Inputs();

    @Test
    void valuesComeBackAsTheyWereWritten() {
        for (String folder : List.of("007", "100%", "NULL", "__HIVE_DEFAULT_PARTITION__", "a%2Fb+%C3%A9", "")) {
            volume.with("d/k=" + folder + "/f.csv", "v\n1\n");
        }
        assertThat(volume.read("d"))
                .containsExactly(
                        "v BIGINT, k VARCHAR", "1|''", "1|'007'", "1|'100%'", "1|'NULL'", "1|NULL", "1|'a/b+é'");
    }

    @Test
    void onlyFoldersUnderThePathAreColumnsAndTheyAreTyped() {
        volume.with("top=1/n=2/day=2024-02-29/f.txt", "x").with("top=1/n=3/f.txt", "y");
        assertThat(volume.read("top=1"))
                .containsExactly("line VARCHAR, n BIGINT, day DATE", "'x'|2|2024-02-29", "'y'|3|NULL");
        assertThat(volume.read("top=1/n=*/f.txt", "schema", "n VARCHAR"))
                .containsExactly("line VARCHAR, n VARCHAR", "'y'|'3'");
        assertThat(volume.refusal("top=1", "schema", "day INT"))
                .contains("day=2024-02-29/f.txt", "does not fit INTEGER");
    }

    @Test
    void aFolderNeverOverridesAColumn() {
        volume.with("d/k=1/f.csv", "K\nreal\n");
        assertThat(volume.read("d")).containsExactly("K VARCHAR", "'real'");
        assertThat(volume.with("d/k=2/f.csv", "v\n1\n").refusal("d")).contains("d/k=2/f.csv", "column K");
    }

    @Test
    void aConditionOnFoldersLeavesFilesOut() {
        Source source = volume.with("d/k=1/f.txt", "a").with("d/k=2/f.txt", "b").pin("d");
        assertThat(volume.rows(source.narrowed(volume.database(), "k > 1"), 1)).containsExactly("'b'|2");
        assertThat(volume.rows(source.narrowed(volume.database(), "k > 2"), 1)).isEmpty();
        assertThat(source.narrowed(volume.database(), "k > 1 OR line = 'a'")).isEqualTo(source);
    }
}
