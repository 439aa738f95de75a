package dev.dataflow.runner.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.runner.source.file.InputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Writers that pause anywhere, and renames, removals and crashes between them. Every line must come out once. */
class WatchSimulationTest {
    @RegisterExtension
    final Inputs inputs = new Inputs();

    private final List<String> written = new ArrayList<>();
    private final List<String> read = new ArrayList<>();

    /** What each writer has yet to write, by the name of its file. */
    private final Map<String, String> writers = new TreeMap<>();

    private final List<String> closed = new ArrayList<>();
    private final List<String> removable = new ArrayList<>();
    private Random random;
    private int files;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("watch.seeds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyLineComesOutOnce(long seed) throws IOException {
        random = new Random(seed);
        Watch watch = new Watch(inputs, "in", "format", "text").inBatchesOf(seed % 2 == 0 ? 1 << 20 : 200_000);
        String checkpoint = watch.position();
        int committed = 0;
        for (int step = 0; step < 400; step++) {
            switch (random.nextInt(12)) {
                case 0, 1, 2 -> take(watch.next().stream().toList());
                case 3 -> {
                    checkpoint = watch.position();
                    committed = read.size();
                }
                case 4 -> {
                    read.subList(committed, read.size()).clear();
                    watch.restartAt(checkpoint);
                }
                case 5 -> {
                    drain(watch);
                    checkpoint = watch.position();
                    committed = read.size();
                    removable.addAll(closed);
                    closed.clear();
                }
                default -> change();
            }
        }
        writers.forEach((name, rest) -> inputs.append(name, rest));
        drain(watch);
        assertThat(read.stream().sorted().toList())
                .isEqualTo(written.stream().sorted().toList());
    }

    private void drain(Watch watch) {
        for (int look = 0; look < 3; look++) {
            take(watch.after(Duration.ofMillis(100)).batches());
        }
    }

    private void take(List<FileSource> batches) {
        for (FileSource batch : batches) {
            for (InputFile file : batch.files()) {
                inputs.change(() -> read.addAll(Files.readString(batch.folder().resolve(file))
                        .substring((int) file.start(), (int) file.span().end())
                        .lines()
                        .toList()));
            }
        }
    }

    private String lines() {
        List<String> lines = IntStream.range(0, 1 + random.nextInt(4))
                .mapToObj(index -> "row " + (written.size() + index))
                .toList();
        written.addAll(lines);
        return String.join("\n", lines) + "\n";
    }

    private String newName() {
        return "in/" + random.nextInt(3) + "/" + random.nextInt(1000) + "-" + files++;
    }

    private String takeAny(List<String> names) {
        return names.remove(random.nextInt(names.size()));
    }

    private void change() throws IOException {
        int choice = random.nextInt(10);
        if (choice == 0) {
            writers.put(newName(), lines() + lines());
        } else if (choice == 1) {
            String name = newName();
            inputs.with("in/.hidden", lines()).move("in/.hidden", name);
            closed.add(name);
        } else if (choice == 2) {
            String folder = newName();
            for (int index = random.nextInt(30); index >= 0; index--) {
                inputs.with("out/" + index, lines());
                Files.setLastModifiedTime(inputs.path("out/" + index), FileTime.fromMillis(random.nextInt(3)));
                closed.add(folder + "/" + index);
            }
            inputs.move("out", folder);
        } else if (choice == 3 && !removable.isEmpty()) {
            inputs.delete(takeAny(removable));
        } else if (choice == 4 && !removable.isEmpty()) {
            String name = newName();
            inputs.move(takeAny(removable), name);
            closed.add(name);
        } else if (choice == 5 && !removable.isEmpty()) {
            Files.setPosixFilePermissions(
                    inputs.path(takeAny(removable)), PosixFilePermissions.fromString("rw-------"));
        } else if (!writers.isEmpty()) {
            String name = takeAny(new ArrayList<>(writers.keySet()));
            String rest = writers.remove(name);
            int count = Math.min(rest.length(), random.nextInt(25));
            inputs.append(name, rest.substring(0, count));
            if (count == rest.length()) {
                closed.add(name);
            } else {
                writers.put(name, rest.substring(count));
            }
        }
    }
}
