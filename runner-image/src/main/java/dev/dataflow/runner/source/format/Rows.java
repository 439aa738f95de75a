package dev.dataflow.runner.source.format;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.row.Cells;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Inference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Builds queries over files of several layouts, and traces a failure or a value back to its file and row.
 *
 * @param sieve if rows that cannot be read are left out, and do not fail the query
 */
public record Rows(
        Input input, List<Layout> layouts, @Nullable Sieve sieve) {
    /** The kinds of error that a file's contents can cause. */
    private static final Set<String> CONTENT_ERRORS = Set.of(
            "Invalid Input",
            "Conversion",
            "IO",
            "Out of Range",
            "Invalid",
            "Not implemented",
            "Driver",
            "Serialization");

    /** Neighbouring slices that one of DuckDB's scans can read. */
    public record Run(Layout layout, List<Slice> slices) {}

    /** A slice that cannot be read. */
    public record Fault(Slice slice, QueryException error) {}

    public static List<Slice> whole(List<InputFile> files) {
        return files.stream().map(Slice::whole).toList();
    }

    /** The rows that a query gives for each run, one run after another. There must be a slice. */
    public String union(List<Slice> slices, Function<Run, String> query) {
        return Sql.unionAll(runs(slices).stream().map(query).toList());
    }

    /**
     * A SELECT of {@code file_index}, {@code line_number} and each field as it is stored, named by {@link
     * Inference#column}. A field that the files lack is a NULL text.
     */
    public String stored(Run run, List<Field> fields) {
        Predicate<Field> isStored = field -> run.layout().stored(field.name()).isPresent();
        List<Field> present = fields.stream().filter(isStored).toList();
        Layout.Relation relation =
                sieve == null ? run.layout().relation(input, run.slices(), present) : sieve.kept(input, run, present);
        Iterator<String> values = relation.values().iterator();
        List<String> items = new ArrayList<>(List.of(
                Sql.as(Sql.cast("file_index", "BIGINT"), "file_index"),
                Sql.as(Sql.cast(relation.line(), "BIGINT"), "line_number")));
        for (int index = 0; index < fields.size(); index++) {
            String value = isStored.test(fields.get(index)) ? values.next() : Sql.cast("NULL", "VARCHAR");
            items.add(Sql.as(value, Inference.column(index)));
        }
        return Sql.select(items, relation.from());
    }

    private List<Run> runs(List<Slice> slices) {
        List<Run> runs = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= slices.size(); end++) {
            if (end == slices.size() || !scanTogether(slices.get(start), slices.get(end))) {
                runs.add(new Run(layout(slices.get(start).file()), slices.subList(start, end)));
                start = end;
            }
        }
        return runs;
    }

    private boolean scanTogether(Slice one, Slice other) {
        return one.isWhole()
                && other.isWhole()
                && (layout(one.file()) instanceof RowLayout
                        || (one.file().isEntire() && other.file().isEntire()))
                && one.file().layout() == other.file().layout()
                && one.file().compression() == other.file().compression();
    }

    public Layout layout(InputFile file) {
        return layouts.get(file.layout());
    }

    /** Gives all files' rows to some work as a query. If the work fails on a file, the failure names that. */
    public <T> T over(List<InputFile> files, Function<Run, String> query, Function<String, T> work) {
        try {
            return work.apply(union(whole(files), query));
        } catch (QueryException error) {
            throw fault(whole(files), query, error)
                    .<RuntimeException>map(this::blame)
                    .or(input::passingFailure)
                    .orElse(error);
        }
    }

    public DataflowException blame(Fault fault) {
        InputFile file = fault.slice().file().fromStart();
        input.folder().requireUnchanged(file);
        return Optional.ofNullable(sieve)
                .flatMap(sifting -> ((RowLayout) layout(file)).unreadableRow(input, file, Cells.Faults.MARK))
                .orElseGet(() -> layout(file).blame(input, file, fault.error()));
    }

    /**
     * The first slice for which a query fails, if an error can be such a failure. DuckDB names the file in only some of
     * its errors, so the slices are read again.
     */
    public Optional<Fault> fault(List<Slice> slices, Function<Run, String> query, QueryException suspected) {
        if (!isContentError(suspected)) {
            return Optional.empty();
        }
        return bisect(
                slices,
                some -> input.database().execute("SELECT max(hash(COLUMNS(*))) FROM (" + union(some, query) + ")"));
    }

    static boolean isContentError(QueryException error) {
        return CONTENT_ERRORS.contains(error.kind());
    }

    /** The first slice on which some work fails. */
    private static Optional<Fault> bisect(List<Slice> slices, Consumer<List<Slice>> work) {
        if (slices.size() > 1) {
            int middle = slices.size() / 2;
            return passes(slices.subList(0, middle), work)
                    ? bisect(slices.subList(middle, slices.size()), work)
                    : bisect(slices.subList(0, middle), work);
        }
        return slices.stream()
                .flatMap(slice -> attempt(slices, work).map(error -> new Fault(slice, error)).stream())
                .findFirst();
    }

    private static boolean passes(List<Slice> slices, Consumer<List<Slice>> work) {
        return attempt(slices, work).isEmpty();
    }

    private static Optional<QueryException> attempt(List<Slice> slices, Consumer<List<Slice>> work) {
        try {
            work.accept(slices);
            return Optional.empty();
        } catch (QueryException error) {
            return Optional.of(error).filter(Rows::isContentError);
        }
    }

    /**
     * A failure that names the first row for which a condition holds, if there is one.
     *
     * @param query must have {@code file_index} and {@code line_number}
     * @param complaint turns the row's {@code value} into what is wrong with it
     */
    public Optional<DataflowException> firstRow(
            List<InputFile> files,
            Function<Run, String> query,
            String condition,
            String value,
            UnaryOperator<String> complaint) {
        Database database = input.database();
        for (Run run : runs(whole(files))) {
            List<Integer> indexes = database.query(
                    "SELECT file_index FROM (" + query.apply(run) + ") WHERE " + condition + " LIMIT 1",
                    row -> row.getInt(1));
            if (!indexes.isEmpty()) {
                // Lines are counted only in a file that is read in one piece.
                Slice slice = Slice.whole(
                        run.slices().get(indexes.get(0)).file().fromStart().inPieces(1));
                String numbered = "SELECT *, row_number() OVER () AS number FROM ("
                        + query.apply(new Run(run.layout(), List.of(slice))) + ")";
                return database
                        .query(
                                "SELECT number, left(" + Sql.cast(value, "VARCHAR") + ", 200), line_number FROM ("
                                        + numbered + ") WHERE " + condition + " LIMIT 1",
                                row -> input.folder()
                                        .badData(
                                                slice.file(),
                                                row.getObject(3) == null
                                                        ? run.layout()
                                                                .place(input.folder(), slice.file(), row.getLong(1))
                                                        : "line " + row.getLong(3),
                                                complaint.apply(row.getString(2))))
                        .stream()
                        .findFirst();
            }
        }
        return Optional.empty();
    }
}
