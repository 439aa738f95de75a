package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Sees the files that a stream publishes, by listing its sink as any reader would. */
final class SinkWatch {
    /** The error of every time that is measured. */
    private static final Duration PERIOD = Duration.ofMillis(10);

    /** Far more than any engine needs; without it, a stream that has lost a row would be awaited for ever. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(5);

    /** @param nanos the {@link System#nanoTime()} at which it was first listed */
    record Sighting(Path file, long nanos) {}

    private final Trial trial;
    private final RunningStream stream;
    private final Set<Path> seen = new HashSet<>();
    private long lastNews = System.nanoTime();

    SinkWatch(Trial trial, RunningStream stream) {
        this.trial = trial;
        this.stream = stream;
    }

    /** Waits a moment and returns the new files, if any. Ends the benchmark if the rest can no longer come. */
    List<Sighting> poll() throws IOException, InterruptedException {
        Thread.sleep(PERIOD.toMillis());
        stream.requireRunning();
        if (!parts(trial.lateRows()).isEmpty()) {
            throw new BenchException(trial.workload().name() + " has late rows, though every event is in time");
        }
        List<Path> files = parts(trial.output());
        long now = System.nanoTime();
        List<Sighting> news = new ArrayList<>();
        for (Path file : files) {
            if (seen.add(file)) {
                news.add(new Sighting(file, now));
                lastNews = now;
            }
        }
        if (now - lastNews > LONGEST_SILENCE.toNanos()) {
            throw new BenchException("%s has rows to come, but has published nothing for %s minutes"
                    .formatted(trial.workload().name(), LONGEST_SILENCE.toMinutes()));
        }
        return news;
    }

    private static List<Path> parts(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(
                folder, file -> file.getFileName().toString().startsWith("part-"))) {
            entries.forEach(files::add);
        } catch (NoSuchFileException e) {
            return List.of();
        }
        return files;
    }
}
