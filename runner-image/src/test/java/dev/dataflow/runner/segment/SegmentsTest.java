package dev.dataflow.runner.segment;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentsTest {
    @TempDir
    Path root;

    private Segments ofGeneration(int generation) {
        return new Segments(new Volume(), new Scratch(root, "job", 1), "key", 0, generation);
    }

    @Test
    void aTaskIsClaimedOnceEvenAfterALaterGenerationHasRemovedItsSegments() {
        new Volume().createFolders(root, new Scratch(root, "job", 1).runFolder());
        ofGeneration(0).claim();
        assertThatThrownBy(ofGeneration(0)::claim).hasMessageContaining("started twice");

        ofGeneration(1).claim();

        assertThatThrownBy(ofGeneration(0)::claim).hasMessageContaining("started anew");
    }
}
