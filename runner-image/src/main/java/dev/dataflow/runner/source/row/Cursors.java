package dev.dataflow.runner.source.row;

import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.row.Cursor.Entry;
import dev.dataflow.runner.source.row.Cursor.Range;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.duckdb.DuckDBTableFunctionState;

/**
 * Lets threads read different ranges at once. Each takes the first cursor that is free, so a lone thread gets the rows
 * in the order of the files, and all threads still share a file that cannot be divided.
 */
final class Cursors implements DuckDBTableFunctionState {
    /** Finding where a row starts may take as long as reading half this many pieces. */
    private static final int LEAST_PIECES = 32;

    private final List<Lane> lanes;

    private record Lane(Cursor cursor, Lock lock) {
        /** None at the cursor's end, or if it is busy and not waited for. */
        List<Entry> next(int most, boolean waits) throws IOException {
            if (waits) {
                lock.lock();
            } else if (!lock.tryLock()) {
                return List.of();
            }
            try {
                return cursor.next(most);
            } finally {
                lock.unlock();
            }
        }
    }

    /** A slice that is divided has the right line numbers only in its first range. */
    Cursors(Input input, List<Slice> slices, Grid grid, int threads, boolean divides) {
        Queue<Range> ranges = new ConcurrentLinkedQueue<>();
        for (int index = 0; index < slices.size(); index++) {
            for (Slice part : slices.get(index).divided(divides ? threads : 1, LEAST_PIECES)) {
                ranges.add(new Range(index, part));
            }
        }
        this.lanes = Stream.generate(() -> new Lane(new Cursor(input, ranges, grid), new ReentrantLock()))
                .limit(Math.min(threads, ranges.size()))
                .toList();
    }

    /** The next rows; none only when every cursor is at its end. */
    List<Entry> next(int most) throws IOException {
        List<Entry> batch = next(most, false);
        return batch.isEmpty() ? next(most, true) : batch;
    }

    private List<Entry> next(int most, boolean waits) throws IOException {
        for (Lane lane : lanes) {
            List<Entry> batch = lane.next(most, waits);
            if (!batch.isEmpty()) {
                return batch;
            }
        }
        return List.of();
    }

    @Override
    public void close() throws IOException {
        for (Lane lane : lanes) {
            lane.lock().lock();
            try {
                lane.cursor().close();
            } finally {
                lane.lock().unlock();
            }
        }
    }
}
