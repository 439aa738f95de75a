package dev.dataflow.runner.publish;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.spec.Format;
import dev.dataflow.model.spec.Write;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.volume.Freezing;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PublishingTest {
    private static final int SEEDS = Integer.getInteger("seeds", 100);
    private static final Volume VOLUME = new Volume();
    private static final Map<String, String> OLD = Map.of("old.csv", "old");

    @TempDir
    Path root;

    /** A run whose two tasks have each staged a file for every sink. */
    private final class Run {
        private final Scratch scratch;
        private final List<SinkTarget> sinks;
        private final Map<TaskId, Manifest> tasks = new LinkedHashMap<>();

        Run(String job, Write.Mode mode, String... folders) throws IOException {
            scratch = new Scratch(root, job, 1);
            sinks = Stream.of(folders)
                    .map(name -> new SinkTarget(
                            name,
                            new Write(name, Format.CSV, mode, null, null, null),
                            root.resolve(name).toString(),
                            root.toString()))
                    .toList();
            new RunLifecycle(VOLUME, scratch).open();
            new RunLifecycle(VOLUME, scratch).openStaging(sinks, null);
            for (int task = 0; task < 2; task++) {
                Map<String, List<Manifest.Staged>> staged = new HashMap<>();
                for (SinkTarget sink : sinks) {
                    Files.writeString(sink.staging(scratch).resolve("part-" + task), job + task);
                    String name = (mode == Write.Mode.OVERWRITE_PARTITIONS ? "k=" + task + "/" : "") + "part-" + task;
                    staged.put(
                            sink.step(),
                            List.of(new Manifest.Staged(
                                    new Manifest.DataFile("part-" + task, 1, job.length() + 1), name)));
                }
                tasks.put(new TaskId(1, task), new Manifest("commit", Map.of(), Map.of(), staged, List.of()));
            }
        }

        Report finish(Volume volume) {
            RunLifecycle run = new RunLifecycle(volume, scratch);
            return run.concluded().orElseGet(() -> run.publish(sinks, tasks));
        }

        void abort(Volume volume) {
            new Settlement(volume, scratch).settleRuns(1, List.of());
        }

        Map<String, String> output() {
            return Map.of("part-0", scratch.job() + 0, "part-1", scratch.job() + 1, "_SUCCESS", "");
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, SEEDS);
    }

    private Map<String, String> contents(String sink) {
        Path folder = root.resolve(sink);
        return VOLUME.list(folder).stream().collect(toMap(name -> name, name -> VOLUME.read(folder.resolve(name))));
    }

    private void put(String sink, Map<String, String> files) throws IOException {
        Path folder = Files.createDirectories(root.resolve(sink));
        files.forEach((name, text) -> VOLUME.write(folder.resolve(name), text));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void whateverIsKilledOrFrozenEverySinkIsReplacedWholeOrNoneIs(int seed) throws IOException {
        put("a", OLD);
        put("b", OLD);
        Run run = new Run("job", Write.Mode.OVERWRITE, "a", "b");
        List<Report> reports = new ArrayList<>();
        Interleaving attempts = new Interleaving(seed * 7919L);
        for (int i = 0; i < 3; i++) {
            attempts.start(volume -> reports.add(run.finish(volume)));
        }
        if (seed % 3 == 0) {
            attempts.start(run::abort);
        }
        attempts.run(() -> {
            // Between the two renames of an overwrite there is no folder, but never a part of one.
            assertThat(contents("a")).isIn(OLD, Map.of(), run.output());
            if (!reports.isEmpty() && reports.get(0) instanceof Report.Published) {
                assertThat(List.of(contents("a"), contents("b"))).containsOnly(run.output());
            }
        });
        Report outcome = run.finish(VOLUME);

        assertThat(reports).allMatch(outcome::equals);
        assertThat(outcome instanceof Report.Published || seed % 3 == 0).isTrue();
        assertThat(List.of(contents("a"), contents("b")))
                .containsOnly(outcome instanceof Report.Published ? run.output() : OLD);
        run.abort(VOLUME);
        assertThat(run.scratch.runFolder()).doesNotExist();
    }

    @Test
    void aFencedPublisherStaysFencedWhenOneThatWasFrozenEarlierTakesItsNumber() throws IOException {
        put("a", OLD);
        Run run = new Run("job", Write.Mode.OVERWRITE, "a");
        List<Manifest.Staged> files = run.tasks.values().stream()
                .flatMap(task -> task.staged().get("a").stream())
                .toList();
        Verdict.Publication publication = Publisher.prepare(run.sinks.get(0), files, run.scratch, VOLUME);
        Volume early = new Volume() {
            private boolean listed;

            @Override
            @SuppressWarnings("unchecked") // its first operation is a listing, made before any publisher had a folder
            protected <T> T perform(Kind kind, Path path, Action<T> operation) throws IOException {
                T result = listed ? operation.run() : (T) List.of();
                listed = true;
                return result;
            }
        };
        Volume aboutToDisplace = new Freezing(root.resolve("a")::equals, () -> {
            assertThat(Publisher.takeOver(publication, run.scratch, VOLUME).publish())
                    .isTrue();
            assertThatThrownBy(() -> Publisher.takeOver(publication, run.scratch, early))
                    .hasMessageContaining("taken over");
        });

        assertThatThrownBy(Publisher.takeOver(publication, run.scratch, aboutToDisplace)::publish)
                .isInstanceOfAny(UncheckedIOException.class, DataflowException.class);
        assertThat(contents("a")).isEqualTo(run.output());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void ofTwoJobsThatCreateOneSinkExactlyOneSucceeds(int seed) throws IOException {
        List<Run> runs = List.of(new Run("x", Write.Mode.CREATE, "a"), new Run("y", Write.Mode.CREATE, "a"));
        Interleaving attempts = new Interleaving(seed * 7919L);
        runs.forEach(run -> attempts.start(run::finish));
        attempts.run(() -> {});

        List<Run> winners = runs.stream().filter(this::succeeds).toList();
        assertThat(winners).hasSize(1);
        assertThat(contents("a")).isEqualTo(winners.get(0).output());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void whateverIsKilledOrFrozenRowsAreAppendedOnceAndOnlyTheirPartitionsAreReplaced(int seed) throws IOException {
        put("a", OLD);
        put("b/k=1", OLD);
        put("b/k=2", OLD);
        Run run = seed % 2 == 0
                ? new Run("job", Write.Mode.APPEND, "a")
                : new Run("job", Write.Mode.OVERWRITE_PARTITIONS, "b");
        Interleaving attempts = new Interleaving(seed * 7919L);
        for (int i = 0; i < 3; i++) {
            attempts.start(run::finish);
        }
        attempts.run(() -> {});

        assertThat(run.finish(VOLUME)).isInstanceOf(Report.Published.class);
        if (seed % 2 == 0) {
            assertThat(contents("a"))
                    .containsAllEntriesOf(OLD)
                    .containsAllEntriesOf(run.output())
                    .hasSize(4);
        } else {
            assertThat(VOLUME.list(root.resolve("b"))).containsExactly("_SUCCESS", "k=0", "k=1", "k=2");
            assertThat(List.of(contents("b/k=0"), contents("b/k=1"), contents("b/k=2")))
                    .containsExactly(Map.of("part-0", "job0"), Map.of("part-1", "job1"), OLD);
        }
    }

    private boolean succeeds(Run run) {
        try {
            return run.finish(VOLUME) instanceof Report.Published;
        } catch (DataflowException refused) {
            assertThat(refused).hasMessageContaining("already holds data");
            return false;
        }
    }

    @Test
    void aRunThatFilledTheVolumeCanStillBeAborted() throws IOException {
        Run run = new Run("job", Write.Mode.CREATE, "a");
        Path staged = run.sinks.get(0).staging(run.scratch).resolve("part-0");
        run.abort(new Volume() {
            @Override
            protected <T> T perform(Kind kind, Path path, Action<T> action) throws IOException {
                T result = super.perform(kind, path, action);
                if (result instanceof Path written && written.endsWith("record.json") && Files.exists(staged)) {
                    throw new UncheckedIOException(new IOException("No space left on device"));
                }
                return result;
            }
        });

        assertThat(run.scratch.runFolder()).doesNotExist();
        assertThat(run.finish(VOLUME)).isInstanceOf(Report.Failed.class);
    }

    @Test
    void oldOutputThatCannotBeRemovedFailsNeitherItsRunNorTheNext() throws IOException {
        put("a", OLD);
        Run run = new Run("job", Write.Mode.OVERWRITE, "a");
        Volume refusing = new Volume() {
            @Override
            protected <T> T perform(Kind kind, Path path, Action<T> action) throws IOException {
                if (kind == Kind.REMOVE && path.endsWith("old.csv")) {
                    throw new AccessDeniedException(path.toString());
                }
                return action.run();
            }
        };

        assertThat(run.finish(refusing)).isInstanceOf(Report.Published.class);
        run.abort(refusing);
        assertThat(contents("a")).isEqualTo(run.output());
    }

    @Test
    void hiddenFilesInAFolderWithoutDataAreKept() throws IOException {
        put("a", Map.of(".gitkeep", "mine", "_SUCCESS", "stale"));
        Run run = new Run("job", Write.Mode.CREATE, "a");
        run.finish(VOLUME);

        assertThat(contents("a"))
                .containsAllEntriesOf(run.output())
                .containsEntry(".gitkeep", "mine")
                .hasSize(4);
    }

    @Test
    void anAttemptAfterTheOutcomeReportsItAndPublishesNothingAgain() throws IOException {
        Run run = new Run("job", Write.Mode.OVERWRITE, "a");
        Report first = run.finish(VOLUME);
        VOLUME.removeTree(root.resolve("a"));

        assertThat(run.finish(VOLUME)).isEqualTo(first);
        assertThat(root.resolve("a")).doesNotExist();
    }

    @Test
    void aStagedFileThatWasCutShortIsLostOutputAndNothingIsPublished() throws IOException {
        put("a", OLD);
        Run run = new Run("job", Write.Mode.OVERWRITE, "a");
        Files.writeString(run.sinks.get(0).staging(run.scratch).resolve("part-1"), "j");

        assertThatThrownBy(() -> run.finish(VOLUME)).hasMessageContaining("task 1 of stage 1 is lost");
        assertThat(contents("a")).isEqualTo(OLD);
    }
}
