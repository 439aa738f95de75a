package dev.dataflow.runner.source.format;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Format;
import dev.dataflow.model.spec.Limits;
import dev.dataflow.model.spec.Read;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Shape;
import java.util.List;

/** What a format found out about all of a source's files. Each file names its layout. */
public record Survey(List<InputFile> files, List<Layout> layouts, List<Field> fields) {
    /** Surveys files; the types of the declared columns are taken as given. */
    public static Survey of(Format format, Read read, Shape.Struct declared, Input input, List<InputFile> files) {
        return switch (format) {
            case PARQUET -> new ParquetSurvey(declared, input).of(files);
            case CSV -> new CsvSurvey(new CsvOptions(read), declared, input).of(files);
            case JSON -> new JsonSurvey(declared, input, read.badRows() != null).of(files);
            case TEXT -> TextLayout.survey(declared, input.folder(), files);
        };
    }

    static void requireFewColumns(int count) {
        if (count > Limits.COLUMNS) {
            throw new DataflowException(
                    FailureCode.BAD_DATA,
                    "the files have " + count + " columns, and the limit is " + Limits.COLUMNS
                            + "; read them with format: text, and take the lines apart in SQL");
        }
    }
}
