package dev.dataflow.runner.source.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.source.file.Blocks;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.row.Cursor.Entry;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Hands DuckDB the fields of rows as text. Every row is checked whole, whichever fields are wanted.
 *
 * <p>Its columns are {@code file_index}, the position of a row's slice; {@code line_number}, which is right in a slice
 * that starts its file, if that is one piece or faults are marked; {@code fault}; {@code raw}, the text of a row; and
 * the {@link #column}s. Those of a row with a fault are NULL.
 */
public final class Cells implements DuckDBTableFunction<List<Slice>, Cursors, Void> {
    private static final int FIRST_VALUE = 4;
    private static final int BATCH_ROWS = 2048;
    private static final int USUAL_FIELD_BYTES = 8;
    private static final String QUOTE_OPTIONS =
            ", set quote (empty for none), or set escape to how a quote within a field is marked: '\\' as in Spark, or unset if it is doubled";

    private final Input input;
    private final List<Slice> slices;
    private final Grid grid;
    private final List<Integer> wanted;
    private final Faults faults;

    /** What becomes of a row that cannot be read. One whose end is uncertain always fails the query. */
    public enum Faults {
        FAIL,
        /** It has its fault, and {@code raw} is NULL throughout. */
        MARK,
        MARK_WITH_TEXT
    }

    public Cells(Input input, List<Slice> slices, Grid grid, List<Integer> wanted, Faults faults) {
        this.input = input;
        this.slices = slices;
        this.grid = grid;
        this.wanted = wanted;
        this.faults = faults;
    }

    /** The name of the wanted column with this position. */
    public static String column(int index) {
        return "f" + index;
    }

    /** A call of this function, for a FROM clause. */
    public String relation() {
        return input.call(this, slices);
    }

    /** The first row that fails a query, as a failure that names its line. The slices must be whole. */
    public Optional<DataflowException> firstFailure() {
        try (Cursors cursor = new Cursors(input, slices, grid, 1, false)) {
            for (List<Entry> batch = cursor.next(BATCH_ROWS); !batch.isEmpty(); batch = cursor.next(BATCH_ROWS)) {
                for (Entry entry : batch) {
                    String fault = fault(entry);
                    if (fault != null && fails(entry)) {
                        String doubt = faults == Faults.FAIL ? "" : ". It cannot be set aside, as its end is uncertain";
                        return Optional.of(input.folder()
                                .badData(
                                        slices.get(entry.slice()).file(),
                                        "line " + entry.row().line(),
                                        fault + doubt));
                    }
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(input.folder().failure(slices.get(0).file(), e));
        }
    }

    private @Nullable String fault(Entry entry) {
        String flaw = flaw(entry.row(), input.folder());
        return flaw == null ? grid.fault(entry.row(), entry.place()) : flaw;
    }

    /** What keeps a row from being read in any table, and what to do; null if nothing does. */
    public static @Nullable String flaw(Row row, Folder folder) {
        return switch (row.flaw()) {
            case TOO_LONG ->
                "the row does not end within " + (Blocks.MAX_LINE_BYTES >> 20)
                        + " MiB; it is too long, or a quote is never closed";
            case OPEN_QUOTE -> "a quote opens and is never closed; correct the row" + QUOTE_OPTIONS;
            case TEXT_AFTER_QUOTE -> "text follows a closing quote; correct the row" + QUOTE_OPTIONS;
            case NONE -> row.isUtf8() ? null : folder.undecodable();
        };
    }

    private boolean fails(Entry faulty) {
        return faults == Faults.FAIL || !faulty.row().hasCertainEnd();
    }

    @Override
    public List<Slice> bind(DuckDBTableFunctionBindInfo info) {
        info.addResultColumn("file_index", DuckDBColumnType.BIGINT)
                .addResultColumn("line_number", DuckDBColumnType.BIGINT)
                .addResultColumn("fault", DuckDBColumnType.VARCHAR)
                .addResultColumn("raw", DuckDBColumnType.VARCHAR);
        for (int index = 0; index < wanted.size(); index++) {
            info.addResultColumn(column(index), DuckDBColumnType.VARCHAR);
        }
        // The optimiser picks a join's build side by this.
        info.setCardinality(
                slices.stream().mapToLong(Slice::bytes).sum() / USUAL_FIELD_BYTES / grid.width() + 1, false);
        return slices;
    }

    @Override
    public Cursors init(DuckDBTableFunctionInitInfo info) {
        int threads = Runtime.getRuntime().availableProcessors();
        info.setMaxThreads(threads);
        // Where rows start is certain only in a sound file.
        return new Cursors(input, slices, grid, threads, faults == Faults.FAIL);
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo call, DuckDBDataChunkWriter output) throws IOException {
        List<Entry> batch = input.watched(() -> call.<Cursors>getInitData().next((int) output.capacity()));
        int count = batch.size();
        byte[] @Nullable [] found = new byte[count][];
        byte[] @Nullable [] texts = new byte[count][];
        DuckDBWritableVector files = output.vector(0);
        DuckDBWritableVector lines = output.vector(1);
        for (int at = 0; at < count; at++) {
            Entry entry = batch.get(at);
            String fault = fault(entry);
            if (fault != null && fails(entry)) {
                throw new IOException(fault);
            }
            files.setLong(at, entry.slice());
            lines.setLong(at, entry.row().line());
            found[at] = fault == null ? null : fault.getBytes(UTF_8);
            if (faults == Faults.MARK_WITH_TEXT) {
                texts[at] = fault == null
                        ? entry.row().written()
                        : entry.row().text().getBytes(UTF_8);
            }
        }
        output.vector(2).setStringUtf8Batch(0, found);
        output.vector(3).setStringUtf8Batch(0, texts);
        for (int index = 0; index < wanted.size(); index++) {
            int column = wanted.get(index);
            for (int at = 0; at < count; at++) {
                texts[at] = found[at] == null ? grid.value(batch.get(at).row(), column) : null;
            }
            output.vector(FIRST_VALUE + index).setStringUtf8Batch(0, texts);
        }
        return count;
    }
}
