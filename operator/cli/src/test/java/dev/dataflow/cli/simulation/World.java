package dev.dataflow.cli.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.runner.segment.Segments;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What all of a seed's jobs share: the volume, the clock, and two nodes. */
final class World {
    private static final int PATIENCE_MILLIS = 1_200_000;

    final Path root;
    final Random random;
    final Sabotage sabotage;

    /** For each node, the names that its NFS client remembers. */
    final List<SimulatedProcess.Cache> caches = List.of(new SimulatedProcess.Cache(), new SimulatedProcess.Cache());

    /** They hear of each rename the moment that it has happened. */
    final List<BiConsumer<Path, Path>> witnesses = new ArrayList<>(List.of(World::verifySegments));

    /** What a witness or an attempt has found wrong, on a thread whose failures would be taken for the task's. */
    Throwable bug;

    long now;

    /** How often the volume has been changed. */
    long changes;

    World(Path root, int seed, Sabotage sabotage) {
        this.root = root;
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.sabotage = sabotage;
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    void tick(Supplier<Object> state) {
        now += 200;
        if (now >= PATIENCE_MILLIS) {
            throw new AssertionError("a hang, at " + state.get());
        }
        if (now % 30_000 == 0) {
            caches.forEach(cache -> cache.missing().clear());
            caches.forEach(cache -> cache.listings().clear());
        }
    }

    void renamed(Path from, Path to) {
        try {
            witnesses.forEach(witness -> witness.accept(from, to));
        } catch (RuntimeException | AssertionError wrong) {
            bug = wrong;
        }
    }

    private static void verifySegments(Path from, Path to) {
        if (to.getParent().endsWith("segments")) {
            String name = to.getFileName().toString();
            String task = name.substring(0, name.lastIndexOf('.') + 1);
            assertThat(new Volume().list(to.getParent()))
                    .filteredOn(other -> other.startsWith(task) && Character.isDigit(other.charAt(task.length())))
                    .as("one task's segments")
                    .hasSizeLessThanOrEqualTo(Segments.AHEAD);
        }
    }

    /** Removes or spoils an exchange file, a manifest, a segment's record or an index. */
    void damage() {
        try (Stream<Path> all = Files.walk(root)) {
            List<Path> files = all.filter(file -> file.toString().matches(".*/stage-.*/(link-\\d+|record.json)"))
                    .filter(file -> !file.toString().contains("/attempt-"))
                    .sorted()
                    .toList();
            if (!files.isEmpty()) {
                Path file = anyOf(files);
                if (random.nextBoolean()) {
                    Files.delete(file);
                } else {
                    Files.writeString(file, "?");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
