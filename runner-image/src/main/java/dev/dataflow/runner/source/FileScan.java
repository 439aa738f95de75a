package dev.dataflow.runner.source;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Compression;
import dev.dataflow.runner.source.file.Input;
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

/** Reads some slices of a file source, of which there is at least one. */
final class FileScan implements Source.Scan {
    private final FileSource source;
    private final List<Column> wanted;
    private final List<Slice> slices;
    private final List<Field> fields;
    private final Rows rows;
    private final String query;

    FileScan(FileSource source, Database database, List<Column> wanted, List<Slice> slices) {
        this.source = source;
        this.wanted = wanted;
        this.slices = slices;
        Set<String> names = Set.copyOf(Column.names(wanted));
        this.fields = source.fields().stream()
                .filter(field -> names.contains(field.name()))
                .toList();
        this.rows = new Rows(new Input(database, source.folder()), source.layouts());
        requireUnchanged();
        this.query = rows.union(slices, this::converted);
    }

    @Override
    public String query() {
        return query;
    }

    private String converted(Rows.Run run) {
        Map<String, String> values = new HashMap<>();
        for (int index = 0; index < fields.size(); index++) {
            Field field = fields.get(index);
            String stored = Inference.column(index);
            values.put(
                    field.name(),
                    conversion(run.layout(), field)
                            .map(conversion -> conversion.apply(stored))
                            .orElse(Sql.cast("NULL", field.shape().sql())));
        }
        List<InputFile> files = run.slices().stream().map(Slice::file).toList();
        source.partitions().stream()
                .filter(field -> Column.names(wanted).contains(field.name()))
                .forEach(field -> values.put(field.name(), Partitions.expression(field, files)));
        return Sql.select(
                wanted.stream()
                        .map(column -> Sql.as(requireNonNull(values.get(column.name())), column.name()))
                        .toList(),
                "(" + rows.stored(run, fields) + ")");
    }

    private static Optional<Conversion> conversion(Layout layout, Field field) {
        return layout.stored(field.name()).map(type -> new Conversion(field, type));
    }

    @Override
    public void verify() {
        // DuckDB takes the end of a zstd file for the end of its data, also in the middle of a frame.
        slices.stream()
                .map(Slice::file)
                .filter(file -> file.compression() == Compression.ZSTD)
                .forEach(source.folder()::requireComplete);
        requireUnchanged();
    }

    private void requireUnchanged() {
        slices.forEach(slice -> source.folder().requireUnchanged(slice.file()));
    }

    @Override
    public Optional<Failure> explain(QueryException error) {
        try {
            requireUnchanged();
            return rows.fault(slices, this::converted, error).map(this::cause).map(DataflowException::failure);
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
