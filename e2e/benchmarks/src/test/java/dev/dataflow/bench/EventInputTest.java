package dev.dataflow.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventInputTest {
    @TempDir
    Path root;

    @Test
    void eventsAreOutOfOrderButNeverLateAndTheClosingOneIsInNoAnswer() throws Exception {
        Input events = new EventInput();
        Path folder = new DataCache(root, 0.25).folderOf(events);

        assertThat(Folders.dataFiles(folder).stream().map(file -> file.toFile().lastModified()))
                .hasSize(4)
                .doesNotHaveDuplicates()
                .isSorted();
        try (Duck duck = new Duck(root)) {
            duck.execute(events.duckDbView(folder));
            assertThat(duck.query("SELECT count(*), max(delay) BETWEEN INTERVAL 1 SECOND AND INTERVAL 2 SECOND"
                            + " FROM (SELECT max(ts) OVER (ORDER BY id) - ts AS delay FROM events)"))
                    .containsExactly(List.of("250000", "true"));
        }
    }
}
