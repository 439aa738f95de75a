package dev.dataflow.runner.source.format;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.row.Cells;
import dev.dataflow.runner.source.row.Grid;
import dev.dataflow.runner.source.type.Field;
import java.util.List;
import java.util.Optional;

/** A layout whose rows can be told apart without understanding them, and so be set aside. */
sealed interface RowLayout extends Layout permits CsvLayout, JsonLayout, TextLayout {
    Grid grid();

    /** Like {@link #relation}, with the columns of {@link Cells} that give a row's fault and text. */
    Relation marked(Input input, List<Slice> run, List<Field> fields, Cells.Faults faults);

    /** The first row that makes reading a file fail. */
    default Optional<DataflowException> unreadableRow(Input input, InputFile file, Cells.Faults faults) {
        return new Cells(input, List.of(Slice.whole(file)), grid(), List.of(), faults).firstFailure();
    }
}
