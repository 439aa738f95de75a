package dev.dataflow.runner.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.ResultKeys;
import dev.dataflow.runner.checkpoint.Checkpoints;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.program.StreamPlan;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResumptionTest {
    @TempDir
    Path root;

    @Test
    void aStreamWhoseCheckpointsAreGoneDoesNotStartAgainUnasked() {
        Volume volume = new Volume();
        Scratch scratch = new Scratch(root, "job", 1);
        Checkpoints.create(root, scratch, volume);
        Program program = new Program(
                "",
                "UTC",
                "",
                List.of(),
                new ResultKeys(Map.of(), Map.of()),
                new StreamPlan(root.toString(), List.of()));
        Resumption resumption = new Resumption(program, Checkpoints.takeOver(root, scratch, 0, volume), volume);

        assertThatThrownBy(() -> resumption.start("job/1", new Assignment.Coordinate(0, List.of(), 1000, "old", 7)))
                .hasMessageContainingAll("checkpoint 7", "is gone", "dataflow.dev/rerun");
        assertThat(resumption
                        .start("job/1", new Assignment.Coordinate(0, List.of(), 1000, "new", 0))
                        .id())
                .isZero();
    }
}
