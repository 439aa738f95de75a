package dev.dataflow.runner.source.row;

import static java.util.Objects.requireNonNull;

import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.file.Span;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Goes through the rows of data in the ranges that it takes from a queue, for one thread at a time. */
final class Cursor implements Closeable {
    private static final int BATCH_BYTES = 1 << 20;

    private final Input input;
    private final Queue<Range> ranges;
    private final Grid grid;
    private int index;
    private @Nullable RowReader reader;
    private long end;

    /** The range's next row, which is read early to tell whether the one before is the last. */
    private @Nullable Row ahead;

    /** Whether a row of data follows the range's last. */
    private boolean goesOn;

    /** Whether empty rows came before the one that was read last. */
    private boolean gap;

    /** A row of the slice with this position, and its place in its file. */
    record Entry(int slice, Row row, Grid.Place place) {}

    /** Some or all of the slice with this position. */
    record Range(int slice, Slice part) {}

    Cursor(Input input, Queue<Range> ranges, Grid grid) {
        this.input = input;
        this.ranges = ranges;
        this.grid = grid;
    }

    /** The next rows; none only at the end. */
    List<Entry> next(int most) throws IOException {
        List<Entry> batch = new ArrayList<>();
        long bytes = 0;
        while (batch.size() < most && bytes < BATCH_BYTES) {
            Row row = ahead;
            if (row == null) {
                close();
                Range range = ranges.poll();
                if (range == null) {
                    break;
                }
                index = range.slice();
                open(range.part());
            } else {
                advance();
                boolean isLast = ahead == null && !goesOn;
                // A broken quote may have swallowed other rows.
                if (!(isLast && grid.dropsLastRow() && row.hasCertainEnd())) {
                    Grid.Place within = gap ? Grid.Place.BEFORE_GAP : Grid.Place.WITHIN;
                    batch.add(new Entry(index, row, isLast ? Grid.Place.LAST : within));
                    bytes += row.length();
                }
            }
        }
        return batch;
    }

    private void open(Slice slice) throws IOException {
        RowStarts starts = new RowStarts(input, slice.file(), grid.syntax());
        RowReader top = starts.open(0);
        reader = top;
        while (top.line() <= grid.linesAbove() && top.next() != null) {
            // The lines above the data are passed over.
        }
        Span span = slice.file().span();
        if (span != null && span.start() > top.offset()) {
            top.close();
            top = starts.open(span.start()).atLine(span.line());
            reader = top;
        }
        long first = top.offset();
        end = slice.endByte() == Long.MAX_VALUE ? Long.MAX_VALUE : start(starts, slice.endByte(), first);
        if (slice.startByte() > first) {
            top.close();
            reader = starts.open(start(starts, slice.startByte(), first));
        }
        advance();
    }

    private static long start(RowStarts starts, long offset, long first) throws IOException {
        return offset <= first ? first : starts.from(offset);
    }

    private void advance() throws IOException {
        RowReader rows = requireNonNull(reader);
        goesOn = false;
        gap = false;
        while (rows.offset() < end) {
            ahead = rows.next();
            if (ahead == null || isData(ahead)) {
                return;
            }
            gap = true;
        }
        ahead = null;
        if (rows.offset() != end) {
            throw new IOException("its quotes do not tell where its rows start");
        }
        Row following = rows.next();
        while (following != null && !isData(following)) {
            gap = true;
            following = rows.next();
        }
        goesOn = following != null;
    }

    private boolean isData(Row row) {
        return row.flaw() != Row.Flaw.NONE || !grid.skips(row);
    }

    @Override
    public void close() throws IOException {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
