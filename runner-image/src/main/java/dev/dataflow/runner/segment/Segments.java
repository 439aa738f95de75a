package dev.dataflow.runner.segment;

import static java.util.stream.Collectors.groupingBy;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.runner.commit.Commits;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One task's segments, and its view of those of others. Each stage has one folder for them, so that one listing shows
 * how far all its tasks have come. A task's highest segment also tells its producers what it has read.
 *
 * <pre>
 * TASK.GENERATION.NUMBER/    a committed segment
 * TASK.GENERATION.own/       its process has started; segments are filled in here
 * TASK.GENERATION.left/      it has given up
 * </pre>
 */
public final class Segments {
    /** How many segments a task may be ahead of its slowest reader. */
    public static final int AHEAD = 4;

    private static final Pattern NAME = Pattern.compile("(\\d{1,9})\\.(\\d{1,9})\\.(\\d{1,18}|own|left)");

    private final Volume volume;
    private final Commits commits;
    private final Scratch scratch;
    private final Path folder;
    private final int task;
    private final int generation;

    public Segments(Volume volume, Scratch scratch, String stageKey, int task, int generation) {
        this.volume = volume;
        this.commits = new Commits(volume);
        this.scratch = scratch;
        this.folder = scratch.segments(stageKey);
        this.task = task;
        this.generation = generation;
    }

    /** A stream's coordinator, as the stage whose segments are {@link Round}s. */
    public static StageOutput coordinator(int run, int epoch) {
        return new StageOutput(TaskId.FINISH.stage(), "coordinator", run, 1, epoch, Map.of(), false);
    }

    /** Makes sure that no other process has made segments under this task's names, and removes those of earlier generations. */
    public void claim() {
        volume.createFolders(scratch.runFolder(), folder);
        if (!volume.createFolder(own("own"))) {
            throw new DataflowException(FailureCode.POD_LOST, "the task was started twice, so its region starts anew");
        }
        List<Entry> ofTask = entries(folder).filter(entry -> entry.task == task).toList();
        // A later generation has removed the sign of an earlier claim.
        if (ofTask.stream().anyMatch(entry -> entry.generation > generation)) {
            throw startedAnew();
        }
        ofTask.stream()
                .filter(entry -> entry.generation < generation)
                .forEach(entry -> volume.removeTree(folder.resolve(entry.toString())));
    }

    /** Makes the folder for the next segment's files. */
    public Path begin() {
        return commits.begin(own("own"));
    }

    /** Commits a segment. All its readers must be past the one that is {@link #AHEAD} before it, which is removed. */
    public <T> void commit(Path filled, long number, T record, Class<T> type) {
        if (number >= AHEAD) {
            volume.removeTree(own(number - AHEAD));
        }
        commits.commit(filled, own(number), record, type);
    }

    /** Tells the coordinator not to wait for a last checkpoint. */
    public void leave() {
        try {
            volume.createFolder(own("left"));
        } catch (UncheckedIOException e) {
            // It then waits a little longer.
        }
    }

    /** The tasks among some of a stage's that have yet to commit the segment of a number. */
    public IntStream behind(StageOutput stage, long number, IntPredicate among) {
        BitSet behind = new BitSet();
        IntStream.range(0, stage.tasks()).filter(among).forEach(behind::set);
        if (number < 0 || behind.isEmpty()) {
            return IntStream.empty();
        }
        current(stage, among).filter(entry -> entry.number() >= number).forEach(entry -> behind.clear(entry.task));
        return behind.stream();
    }

    /** Whether all of a stage's tasks have started, and none has given up. */
    public boolean isAtWork(StageOutput stage) {
        Map<String, Long> counts = current(stage, any -> true).collect(groupingBy(Entry::rest, Collectors.counting()));
        return counts.getOrDefault("own", 0L) == stage.tasks() && !counts.containsKey("left");
    }

    private Stream<Entry> current(StageOutput stage, IntPredicate among) {
        List<Entry> entries = entries(scratch.segments(stage.key()))
                .filter(entry -> among.test(entry.task))
                .toList();
        if (entries.stream().anyMatch(entry -> entry.generation > stage.generation(entry.task))) {
            throw startedAnew();
        }
        return entries.stream().filter(entry -> entry.generation == stage.generation(entry.task));
    }

    public Path folderOf(StageOutput stage, int ofTask, long number) {
        return scratch.segments(stage.key())
                .resolve(new Entry(ofTask, stage.generation(ofTask), Long.toString(number)).toString());
    }

    /** Reads a segment that is known to be committed. */
    public <T> T read(StageOutput stage, int ofTask, long number, Class<T> type) {
        return commits.read(folderOf(stage, ofTask, number), type);
    }

    private Path own(Object rest) {
        return folder.resolve(new Entry(task, generation, rest.toString()).toString());
    }

    private Stream<Entry> entries(Path ofStage) {
        return volume.list(ofStage).stream()
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .map(name ->
                        new Entry(Integer.parseInt(name.group(1)), Integer.parseInt(name.group(2)), name.group(3)));
    }

    private static DataflowException startedAnew() {
        return new DataflowException(FailureCode.POD_LOST, "the task's region has been started anew");
    }

    private record Entry(int task, int generation, String rest) {
        long number() {
            return Character.isDigit(rest.charAt(0)) ? Long.parseLong(rest) : -1;
        }

        @Override
        public String toString() {
            return task + "." + generation + "." + rest;
        }
    }
}
