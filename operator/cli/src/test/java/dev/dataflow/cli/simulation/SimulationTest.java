package dev.dataflow.cli.simulation;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The real scheduler, attempts, commits and publishing, on a simulated cluster. Only DuckDB and Kubernetes are not. */
class SimulationTest {
    private static final int FIRST = Integer.getInteger("firstSeed", 0);

    @TempDir
    Path folder;

    private void simulate(int seed, Sabotage sabotage) throws IOException {
        Path root = Files.createDirectory(folder.toRealPath().resolve("seed-" + seed));
        new Simulation(root, seed, sabotage).run();
        new Volume().removeTree(root);
    }

    static IntStream seeds() {
        return IntStream.range(FIRST, FIRST + Integer.getInteger("seeds", 150));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noRowIsLostDoubledOrStaleAndNothingHangs(int seed) throws IOException {
        simulate(seed, Sabotage.NONE);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void aBrokenInvariantIsNoticed(Sabotage sabotage) throws IOException {
        assertThatThrownBy(() -> {
                    for (int seed = 0; seed < 2000; seed++) {
                        simulate(seed, sabotage);
                    }
                })
                .isInstanceOf(AssertionError.class);
        // The seed that failed has left its folder. Without the sabotage it passes, so that is what was noticed.
        Path failed = folder.resolve(new Volume().list(folder).get(0));
        new Volume().removeTree(failed);
        simulate(Integer.parseInt(failed.getFileName().toString().substring("seed-".length())), Sabotage.NONE);
    }
}
