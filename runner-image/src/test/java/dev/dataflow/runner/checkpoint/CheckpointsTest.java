package dev.dataflow.runner.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.model.report.StreamProgress;
import dev.dataflow.runner.commit.Commits;
import dev.dataflow.runner.publish.RunLifecycle;
import dev.dataflow.runner.volume.Freezing;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointsTest {
    private static final Volume VOLUME = new Volume();

    @TempDir
    Path root;

    private Scratch job;
    private Path path;

    @BeforeEach
    void open() {
        job = new Scratch(root, "job", 1);
        path = root.resolve("checkpoints");
        new RunLifecycle(VOLUME, job).open();
        Checkpoints.create(path, job, VOLUME);
    }

    private static Checkpoint first(String stateFolder) {
        return new Checkpoint(
                1,
                0,
                new Checkpoint.Origin("stream", "job/1", null, List.of(), List.of()),
                Map.of(),
                Map.of(),
                0,
                stateFolder,
                List.of(),
                StreamProgress.Counts.NONE,
                false);
    }

    @Test
    void aFencedCoordinatorStaysFencedWhenAnotherMakesItsFolderAgain() {
        List<Checkpoints> successors = new ArrayList<>();
        Volume slow = new Freezing(
                any -> any.getFileName().toString().startsWith("attempt-"),
                () -> List.of(1, 2)
                        .forEach(generation -> successors.add(Checkpoints.takeOver(path, job, generation, VOLUME))));
        assertThatThrownBy(() -> Checkpoints.takeOver(path, job, 0, slow)).hasMessageContaining("taken over");
        Checkpoints fenced = successors.get(0);

        assertThatThrownBy(() -> fenced.commit(first(fenced.beginState(1)))).hasMessageContaining("taken over");
        assertThat(Checkpoints.takeOver(path, job, 3, VOLUME).latest()).isEmpty();
    }

    @Test
    void aTakeoverRemovesWhatAnInterruptedOneLeftAndNoJobsScratchFiles() {
        Path left = new Commits(VOLUME).begin(root.resolve(Scratch.FOLDER));

        assertThat(Checkpoints.takeOver(root, job, 0, VOLUME).latest()).isEmpty();

        assertThat(left).doesNotExist();
        assertThat(job.runFolder()).exists();
    }

    @Test
    void theFolderPassesToAnotherJobOnceItsOwnerIsDeletedThoughItsScratchFilesStay() {
        Checkpoints owner = Checkpoints.takeOver(path, job, 0, VOLUME);
        Checkpoint checkpoint = first(owner.beginState(1));
        owner.commit(checkpoint);
        Scratch next = new Scratch(root, "next", 1);
        assertThatThrownBy(() -> Checkpoints.takeOver(path, next, 0, VOLUME)).hasMessageContaining("UID job");

        VOLUME.createFolder(job.tombstone());

        assertThat(Checkpoints.takeOver(path, next, 0, VOLUME).latest()).contains(checkpoint);
    }
}
