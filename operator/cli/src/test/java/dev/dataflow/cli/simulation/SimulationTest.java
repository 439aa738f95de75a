package dev.dataflow.cli.simulation;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The real scheduler, attempts, commits, checkpoints and publishing, on a simulated cluster. Only DuckDB and Kubernetes are not. */
class SimulationTest {
    private static final int FIRST = Integer.getInteger("firstSeed", 0);

    @TempDir
    Path folder;

    private void simulate(Story story, int seed, Sabotage sabotage) throws IOException {
        Path root = Files.createDirectory(folder.toRealPath().resolve("seed-" + seed));
        try {
            story.tell(new World(root, seed, sabotage));
        } finally {
            new Volume().removeTree(root);
        }
    }

    static Stream<Arguments> seeds() {
        return Stream.of(Story.values())
                .flatMap(story -> IntStream.range(FIRST, FIRST + Integer.getInteger("seeds", story.seeds))
                        .mapToObj(seed -> Arguments.of(story, seed)));
    }

    @ParameterizedTest(name = "{0}, seed {1}")
    @MethodSource("seeds")
    void noRowIsLostDoubledOrStaleAndNothingHangs(Story story, int seed) throws IOException {
        simulate(story, seed, Sabotage.NONE);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void aBrokenInvariantIsNoticed(Sabotage sabotage) throws IOException {
        int[] seed = {sabotage.firstSeed};
        assertThatThrownBy(() -> {
                    for (; seed[0] < 2000; seed[0]++) {
                        simulate(sabotage.story, seed[0], sabotage);
                    }
                })
                .isInstanceOf(AssertionError.class);
        // Without the sabotage the seed passes, so that is what was noticed.
        simulate(sabotage.story, seed[0], Sabotage.NONE);
    }
}
