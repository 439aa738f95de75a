package dev.dataflow.runner.source;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.format.Layout;
import dev.dataflow.runner.source.format.Rows;
import dev.dataflow.runner.source.type.Conversion;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Inference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads some slices of a file source, of which there is at least one. */
final class FileScan implements Source.Scan {
    private final FileSource source;
    private final Rows rows;
    private final List<Slice> slices;
    private final List<Field> fields;
    private final Function<Rows.Run, String> select;
    private final String query;

    /** Takes the SELECT for a run of the slices, and the fields that it converts. */
    FileScan(FileSource source, Rows rows, List<Slice> slices, List<Field> fields, Function<Rows.Run, String> select) {
        this.source = source;
        this.rows = rows;
        this.slices = slices;
        this.fields = fields;
        this.select = select;
        requireUnchanged();
        this.query = rows.union(slices, select);
    }

    /** A scan of some of the source's columns. */
    static FileScan of(FileSource source, Database database, List<Column> wanted, List<Slice> slices) {
        Set<String> names = Set.copyOf(Column.names(wanted));
        List<Field> fields = source.fields().stream()
                .filter(field -> names.contains(field.name()))
                .toList();
        Rows rows = source.rows(database);
        return new FileScan(source, rows, slices, fields, given -> {
            Rows.Run run = source.setsAside()
                    ? given
                    : new Rows.Run(given.layout().forRun(rows.input(), given.slices(), fields), given.slices());
            return converted(source, wanted, fields, run, rows.stored(run, fields));
        });
    }

    @Override
    public String query() {
        return query;
    }

    private static String converted(
            FileSource source, List<Column> wanted, List<Field> fields, Rows.Run run, String from) {
        Map<String, String> values = new HashMap<>();
        for (int index = 0; index < fields.size(); index++) {
            Field field = fields.get(index);
            String stored = Inference.column(index);
            values.put(
                    field.name(),
                    conversion(run.layout(), field)
                            .map(conversion ->
                                    source.setsAside() ? conversion.convert(stored) : conversion.apply(stored))
                            .orElse(Sql.cast("NULL", field.shape().sql())));
        }
        List<InputFile> files = run.slices().stream().map(Slice::file).toList();
        source.partitions().stream()
                .filter(field -> Column.names(wanted).contains(field.name()))
                .forEach(field -> values.merge(
                        field.name(),
                        Partitions.expression(field, files),
                        (own, ofFolder) -> "coalesce(" + own + ", " + ofFolder + ")"));
        return Sql.select(
                wanted.stream()
                        .map(column -> Sql.as(requireNonNull(values.get(column.name())), column.name()))
                        .toList(),
                "(" + from + ")");
    }

    private static Optional<Conversion> conversion(Layout layout, Field field) {
        return layout.stored(field.name()).map(type -> new Conversion(field, type));
    }

    @Override
    public void verify() {
        requireUnchanged();
    }

    @Override
    public void close() {
        rows.input().close();
    }

    private void requireUnchanged() {
        slices.forEach(slice -> rows.input().requireUnchanged(slice.file()));
    }

    @Override
    public Optional<Failure> explain(QueryException error) {
        try {
            requireUnchanged();
            slices.forEach(slice -> source.folder().realPath(slice.file()));
            return rows.fault(slices, select, error)
                    .map(this::cause)
                    .or(rows.input()::passingFailure)
                    .map(DataflowException::failure);
        } catch (DataflowException e) {
            return Optional.of(e.failure());
        }
    }

    private DataflowException cause(Rows.Fault fault) {
        InputFile file = fault.slice().file();
        return rows.fault(List.of(Slice.whole(file)), run -> rows.stored(run, fields), fault.error())
                .map(rows::blame)
                .or(() -> fields.stream()
                        .flatMap(field -> misfit(file, field).stream())
                        .findFirst())
                .orElseGet(() -> source.folder()
                        .badData(
                                file,
                                "converting a value",
                                fault.error().failure().detail()));
    }

    private Optional<DataflowException> misfit(InputFile file, Field field) {
        String value = Inference.column(0);
        return conversion(rows.layout(file), field)
                .flatMap(conversion -> conversion
                        .misfit(value)
                        .flatMap(misfit -> rows.firstRow(
                                List.of(file),
                                run -> rows.stored(run, List.of(field)),
                                misfit,
                                value,
                                conversion::complaint)));
    }
}
