package dev.dataflow.cli.simulation;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.report.StreamProgress;
import dev.dataflow.runner.checkpoint.Checkpoint;
import dev.dataflow.runner.commit.Commits;
import dev.dataflow.runner.program.EventTime;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows a stream's checkpoints and sinks from one rename to the next, through all the jobs that run it. */
final class StreamAudit {
    private static final Volume VOLUME = new Volume();

    private final Path root;

    /** The files that committed checkpoints list, by where they are staged. */
    private final Map<Path, Path> listed = new HashMap<>();

    /** The numbers in one sink, and the windows and keys in the other. */
    private final Set<String> published = new HashSet<>();

    private Checkpoint last;

    StreamAudit(World world) {
        this.root = world.root;
        world.witnesses.add(this::renamed);
    }

    long checkpoints() {
        return last == null ? 0 : last.id();
    }

    boolean hasEnded() {
        return last != null && last.ended();
    }

    private void renamed(Path from, Path to) {
        if (to.getFileName().toString().startsWith("checkpoint-")
                && from.getParent().equals(to.getParent())) {
            Checkpoint next = new Commits(VOLUME).read(to, Checkpoint.class);
            assertThat(next.id()).as("checkpoints form one line").isEqualTo(checkpoints() + 1);
            assertThat(VOLUME.list(to.getParent()))
                    .as("its owner, and two checkpoints with their states")
                    .hasSizeLessThanOrEqualTo(5);
            last = next;
            next.files().forEach(file -> listed.put(Path.of(file.from()), Path.of(file.to())));
        } else if (to.getFileName().toString().startsWith("part-")) {
            assertThat(listed.get(from)).as("a committed checkpoint lists it").isEqualTo(to);
            int keyFields = to.getParent().endsWith(ToyStream.ROWS) ? 1 : 2;
            VOLUME.read(to)
                    .lines()
                    .forEach(row -> assertThat(published.add(List.of(row.split(" "))
                                    .subList(0, keyFields)
                                    .toString()))
                            .as("%s is published once", row)
                            .isTrue());
        }
    }

    /** With no publishing under way, the sinks hold the batch's answer for the input up to the last checkpoint. */
    void verifySinks() {
        List<String> rows = linesOf(ToyStream.ROWS);
        List<String> counts = linesOf(ToyStream.COUNTS);
        if (last == null) {
            assertThat(rows).isEmpty();
            assertThat(counts).isEmpty();
            return;
        }
        int read = List.copyOf(last.inputs().values()).get(0).position().asInt();
        long closed = List.copyOf(last.states().values()).get(0).closed();
        assertThat(rows.stream().map(row -> ToyStream.field(row, 0)).sorted())
                .isEqualTo(IntStream.range(0, read).boxed().toList());
        assertThat(counts)
                .containsExactlyInAnyOrderElementsOf(
                        ToyStream.count(rows.stream().filter(row -> ToyStream.windowEnd(row) <= closed)));
        assertThat(last.counts()).isEqualTo(new StreamProgress.Counts(read, rows.size() + counts.size(), 0, 0));
    }

    /** The stream has come to its end, with this many rows. */
    void verifyWhole(int input) {
        verifySinks();
        assertThat(linesOf(ToyStream.ROWS)).hasSize(input);
        assertThat(last.states().values()).allMatch(state -> state.closed() == EventTime.END);
    }

    void verifyMarked() {
        assertThat(root.resolve(ToyStream.ROWS).resolve(SinkTarget.SUCCESS)).exists();
        assertThat(root.resolve(ToyStream.COUNTS).resolve(SinkTarget.SUCCESS)).exists();
    }

    /** A stream that has run undisturbed since it last started has nothing left of the time before, however long that was. */
    void verifyTidy() {
        try (Stream<Path> all = Files.walk(root)) {
            Map<String, List<Path>> alike = all.map(root::relativize)
                    .filter(path -> path.getFileName().toString().matches("\\d+|(run|epoch)-\\d+|\\d+\\.\\d+\\.own"))
                    .collect(groupingBy(path -> path.toString().replaceFirst("\\d+(\\.own)?$", "")));
            // A pod that was slow to stop may have left something of the generation before.
            assertThat(alike.values()).allSatisfy(paths -> assertThat(paths).hasSizeLessThanOrEqualTo(2));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }

        assertThat(VOLUME.list(root.resolve("checkpoints").resolve(Scratch.FOLDER)))
                .isEmpty();
    }

    void verifyDeleted() {
        verifySinks();
        assertThat(VOLUME.list(root.resolve(Scratch.FOLDER))).isEmpty();
    }

    private List<String> linesOf(String sink) {
        Path folder = root.resolve(sink);
        return VOLUME.list(folder).stream()
                .flatMap(name -> VOLUME.read(folder.resolve(name)).lines())
                .toList();
    }
}
