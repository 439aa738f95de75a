package dev.dataflow.runner.stream;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.runner.segment.Round;
import dev.dataflow.runner.segment.Segment;
import dev.dataflow.runner.segment.Segments;
import dev.dataflow.runner.source.Source;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The rounds that a coordinator has started, and that not all tasks have made their segments of. */
final class Rounds {
    /** A task that takes this long over one round is taken to hang. The first has no limit, since it reads all bounded input. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final Segments segments;
    private final List<StageOutput> stages;
    private final BatchSize size;
    private final Deque<Started> running = new ArrayDeque<>();
    private long done;
    private long lastDone;

    private record Started(Round round, long bytes) {}

    /** Hears of a task's segment of a round, which lies in a folder. */
    interface Listener {
        void heard(Round round, int stage, Segment segment, Path folder);
    }

    Rounds(Segments segments, Assignment.Coordinate work) {
        this.segments = segments;
        this.stages = work.stages();
        this.size =
                new BatchSize(stages.stream().mapToInt(StageOutput::tasks).max().orElse(1), work.intervalMillis());
    }

    long started() {
        return done + running.size();
    }

    long done() {
        return done;
    }

    boolean hasRoom() {
        return running.size() < Segments.AHEAD - 1;
    }

    long batchBytes() {
        return size.bytes();
    }

    void start(Round round) {
        segments.commit(segments.begin(), started(), round, Round.class);
        running.add(new Started(
                round,
                round.batches().values().stream().mapToLong(Source::bytes).max().orElse(0)));
    }

    /** If all tasks are done with the oldest round, hands on their segments, and gives that round. */
    Optional<Round> finishOldest(long now, Listener listener) {
        Started oldest = running.peek();
        if (oldest == null) {
            return Optional.empty();
        }
        long millis = now - Math.max(lastDone, oldest.round.time());
        for (StageOutput stage : stages) {
            OptionalInt slow = segments.behind(stage, done, any -> true).findFirst();
            if (slow.isPresent() && done > 0 && millis > PATIENCE.toMillis()) {
                throw new DataflowException(
                        FailureCode.POD_LOST,
                        new TaskId(stage.stage(), slow.getAsInt()) + " has made no progress for " + PATIENCE.toMinutes()
                                + " minutes");
            }
            if (slow.isPresent()) {
                return Optional.empty();
            }
        }
        for (StageOutput stage : stages) {
            for (int task = 0; task < stage.tasks(); task++) {
                listener.heard(
                        oldest.round,
                        stage.stage(),
                        segments.read(stage, task, done, Segment.class),
                        segments.folderOf(stage, task, done));
            }
        }
        size.adapt(oldest.bytes, millis);
        running.remove();
        done++;
        lastDone = now;
        return Optional.of(oldest.round);
    }

    /** Whether another round could be finished. */
    boolean tasksAreAtWork() {
        return stages.stream().allMatch(segments::isAtWork);
    }
}
