package dev.dataflow.runner.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitsTest {
    @TempDir
    Path folder;

    private final Commits commits = new Commits(new Volume());

    @Test
    void theFirstAttemptWinsAndTheLoserLeavesNothing() throws IOException {
        Path slow = commits.begin(folder);
        Files.writeString(slow.resolve("rows"), "slow");

        assertThat(commits.commit(folder.resolve("task"), "fast", String.class)).isEqualTo("fast");
        assertThat(commits.commit(slow, folder.resolve("task"), "slow", String.class))
                .isEqualTo("fast");
        assertThat(new Volume().list(folder)).containsExactly("task");
        assertThat(folder.resolve("task/rows")).doesNotExist();
    }

    @Test
    void aRenameThatReportsFailureAfterItSucceededStillCommits() {
        Path name = folder.resolve("task");
        Volume lying = new Volume() {
            @Override
            protected <T> T perform(Kind kind, Path path, Action<T> operation) throws IOException {
                boolean before = Files.exists(name);
                T result = super.perform(kind, path, operation);
                if (!before && Files.exists(name)) {
                    throw new UncheckedIOException(new NoSuchFileException("retransmitted"));
                }
                return result;
            }
        };

        assertThat(new Commits(lying).commit(name, "mine", String.class)).isEqualTo("mine");
    }

    @Test
    void aRecordOfALaterVersionIsNotMisread() throws IOException {
        Files.writeString(
                Files.createDirectory(folder.resolve("task")).resolve("record.json"),
                "{\"version\": 2, \"value\": \"x\"}");

        assertThatThrownBy(() -> commits.read(folder.resolve("task"), String.class))
                .hasMessageContaining("later version");
    }

    @Test
    void aStageWhoseTasksReadDifferentOutputsOfAParentIsRefused() {
        Scratch scratch = new Scratch(folder, "job", 1);
        for (int task = 0; task < 2; task++) {
            Path name = scratch.task("child", 0, task);
            new Volume().createFolders(folder, name.getParent());
            commits.commit(
                    name,
                    new Manifest("c" + task, Map.of("parent", "digest" + task), Map.of(), Map.of(), List.of()),
                    Manifest.class);
        }

        assertThatThrownBy(() -> StageIndex.of(new StageOutput(2, "child", 1, 2, 0, Map.of(), false), scratch, commits))
                .hasMessageContaining("different outputs of one stage");
    }
}
