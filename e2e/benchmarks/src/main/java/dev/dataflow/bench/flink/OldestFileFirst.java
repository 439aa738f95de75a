package dev.dataflow.bench.flink;

import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.assigners.FileSplitAssigner;
import org.jspecify.annotations.Nullable;

/**
 * Flink's default hands out a backlog in the order of a hash table, which would make most events late.
 *
 * <p>Each reader has its own watermark, so each must get the closing file: it goes on being handed to the reader that
 * has waited longest. An idle timeout would cost time, and loses the rows that an idle task has yet to pass on.
 */
final class OldestFileFirst implements FileSplitAssigner {
    /** Keeps a reader from spinning on the closing file. Flink asks again each time that it has listed the folder. */
    private static final Duration PAUSE = Duration.ofMillis(50);

    private final Queue<FileSourceSplit> waiting = new PriorityQueue<>(
            Comparator.comparingLong(FileSourceSplit::fileModificationTime).thenComparingLong(FileSourceSplit::offset));

    private long pauseEnd = System.nanoTime();

    OldestFileFirst(Collection<FileSourceSplit> splits) {
        waiting.addAll(splits);
    }

    @Override
    public Optional<FileSourceSplit> getNext(@Nullable String host) {
        FileSourceSplit next = waiting.peek();
        if (next == null || !next.path().getName().equals(FlinkMain.CLOSING_FILE)) {
            return Optional.ofNullable(waiting.poll());
        }
        if (System.nanoTime() - pauseEnd < 0) {
            return Optional.empty();
        }
        pauseEnd = System.nanoTime() + PAUSE.toNanos();
        return Optional.of(next);
    }

    @Override
    public void addSplits(Collection<FileSourceSplit> splits) {
        waiting.addAll(splits);
    }

    @Override
    public Collection<FileSourceSplit> remainingSplits() {
        return List.copyOf(waiting);
    }
}
