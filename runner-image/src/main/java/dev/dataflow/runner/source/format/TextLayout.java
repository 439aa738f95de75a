package dev.dataflow.runner.source.format;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Lines;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.row.Cells;
import dev.dataflow.runner.source.row.Grid;
import dev.dataflow.runner.source.row.Syntax;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Shape;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Lines of text, as the column {@code line}. */
public record TextLayout() implements RowLayout {
    private static final String COLUMN = "line";

    static Survey survey(Shape.Struct declared, Folder folder, List<InputFile> files) {
        Field line = declared.find(COLUMN)
                .map(shape -> Field.declared(COLUMN, shape))
                .orElse(Field.inferred(COLUMN, Shape.Leaf.TEXT));
        return new Survey(files.stream().map(folder::divided).toList(), List.of(new TextLayout()), List.of(line));
    }

    @Override
    public Optional<String> stored(String column) {
        return Optional.of(Shape.Leaf.TEXT.type()).filter(type -> column.equals(COLUMN));
    }

    @Override
    public Relation relation(Input input, List<Slice> run, List<Field> fields) {
        return new Relation(
                Lines.of(input, run), fields.stream().map(field -> COLUMN).toList());
    }

    @Override
    public Grid grid() {
        return new Grid.OfLines(Syntax.LINES, false);
    }

    @Override
    public Relation marked(Input input, List<Slice> run, List<Field> fields, Cells.Faults faults) {
        return new Relation(
                new Cells(input, run, grid(), List.of(0), faults).relation(),
                Collections.nCopies(fields.size(), Cells.column(0)),
                "line_number");
    }

    @Override
    public String place(Folder folder, InputFile file, long row) {
        return "line " + row;
    }

    @Override
    public DataflowException blame(Input input, InputFile file, QueryException error) {
        Folder folder = input.folder();
        folder.requireText(file);
        return folder.badData(file, "as text", error.failure().detail());
    }
}
