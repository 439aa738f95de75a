package dev.dataflow.runner.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WatchedPositionTest {
    /** More than a position names, and more than its sketch can correct. */
    private static final int MANY = 900;

    @RegisterExtension
    final Inputs inputs = new Inputs();

    private long time = 1_000_000;

    /** Files with old and rising modification times. */
    private List<String> write(String folder, String form, int count) {
        List<String> names = IntStream.range(0, count).mapToObj(form::formatted).toList();
        for (String name : names) {
            inputs.with(folder + "/" + name, name + "\n")
                    .change(() ->
                            Files.setLastModifiedTime(inputs.path(folder + "/" + name), FileTime.fromMillis(time++)));
        }
        return names;
    }

    private Watch havingRead(int count) {
        Watch watch = new Watch(inputs, "in", "format", "text");
        assertThat(watch.names()).hasSize(count);
        for (int minute = 0; minute < 2; minute++) {
            assertThat(watch.after(Duration.ofSeconds(70)).names()).isEmpty();
        }
        return watch;
    }

    /** Waits until the file system's clock has moved on. */
    private void tick() throws IOException {
        FileTime before = Files.getLastModifiedTime(inputs.with(".clock", "x").path(".clock"));
        while (Files.getLastModifiedTime(inputs.with(".clock", "x").path(".clock"))
                .equals(before)) {
            Thread.onSpinWait();
        }
    }

    @Test
    void itsSizeDoesNotGrowWithTheFilesRead() {
        write("in", "a%04d", 200);
        Watch watch = havingRead(200);
        int size = watch.position().length();
        List<String> more = write("in", "b%04d", MANY);
        assertThat(watch.names()).isEqualTo(more);
        assertThat(watch.position().length()).isLessThan(size + 500);
        assertThat(watch.restart().names()).isEmpty();
    }

    @Test
    void aBacklogGoesOnWhereItStoppedAlsoInAFolderThatWasMovedIn() {
        List<String> moved = write("out", "m/%04d", 2 * MANY);
        write("in", "a%04d", 100);
        write("in", "z%04d", 100);
        Watch watch = havingRead(200).inBatchesOf(10 << 20);
        inputs.move("out/m", "in/m");
        List<String> names = new ArrayList<>();
        for (Optional<FileSource> batch = watch.next();
                batch.isPresent();
                batch = watch.restart().next()) {
            batch.get().files().forEach(file -> names.add(file.name()));
        }
        assertThat(names).isEqualTo(moved);
    }

    @Test
    void aChmodOfAllAndAFolderThatIsMovedInAreToldApart() throws IOException {
        List<String> read = new ArrayList<>(write("in", "a%04d", 100));
        List<String> moved = write("out", "m/%04d", MANY);
        read.addAll(write("in", "z%04d", MANY));
        Watch watch = havingRead(read.size());
        tick();
        for (String name : read) {
            Files.setPosixFilePermissions(inputs.path("in/" + name), PosixFilePermissions.fromString("rw-------"));
        }
        inputs.move("out/m", "in/m");
        assertThat(watch.restart().names()).isEqualTo(moved);
    }

    @Test
    void afterManyRemovalsLaterNamesAreNewAndOthersInDoubt() throws IOException {
        List<String> read = write("in", "a%04d", MANY + 200);
        Watch watch = havingRead(read.size());
        String position = watch.position();
        tick();
        read.subList(0, MANY).forEach(name -> inputs.delete("in/" + name));
        inputs.with("in/b", "new\n");
        assertThat(watch.restartAt(position).names()).containsExactly("b");
        inputs.append("in/a0901", "more\n");
        assertThat(watch.restartAt(position).refusal())
                .startsWith("CheckpointUnusable: so many files")
                .contains("1 of those that are there, from in/a0901");
    }

    @Test
    void anOldFileMayGrowWhileTheStreamRunsButNotWhileItIsStopped() {
        write("in", "a%04d", 200);
        Watch watch = havingRead(200).restart();
        inputs.move("in/a0001", "in/renamed");
        IntStream.range(0, 5).forEach(call -> assertThat(watch.next()).isEmpty());
        inputs.append("in/a0000", "more\n");
        assertThat(watch.rows()).containsExactly("'more'");
        inputs.append("in/a0002", "more\n");
        assertThat(watch.restart().refusal()).startsWith("InputChanged: in/a0002 changed while the stream was stopped");
    }

    @Test
    void aPositionOfAnotherVersionIsRefused() {
        Watch watch = new Watch(inputs, "in/*.log");
        assertThat(Inputs.refusal(() -> watch.restartAt("{\"version\":2}"))).startsWith("CheckpointUnusable");
    }
}
