package dev.dataflow.runner.source.format;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.row.Cells;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Shape;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** CSV files with one dialect and header. Every field is read as text. */
public record CsvLayout(CsvGrid grid, List<String> columns) implements RowLayout {
    @Override
    public Optional<String> stored(String column) {
        return Optional.of(Shape.Leaf.TEXT.type()).filter(type -> columns.contains(column));
    }

    @Override
    public Relation relation(Input input, List<Slice> run, List<Field> fields) {
        return marked(input, run, fields, Cells.Faults.FAIL);
    }

    @Override
    public Relation marked(Input input, List<Slice> run, List<Field> fields, Cells.Faults faults) {
        List<Integer> wanted =
                fields.stream().map(field -> columns.indexOf(field.name())).toList();
        return new Relation(
                new Cells(input, run, grid, wanted, faults).relation(),
                IntStream.range(0, fields.size()).mapToObj(Cells::column).toList(),
                "line_number");
    }

    @Override
    public DataflowException blame(Input input, InputFile file, QueryException error) {
        return unreadableRow(input, file, Cells.Faults.FAIL)
                .orElseGet(() ->
                        input.folder().badData(file, "as CSV", error.failure().detail()));
    }
}
