package dev.dataflow.runner.source;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Format;
import dev.dataflow.model.spec.Read;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Listing;
import dev.dataflow.runner.source.format.Survey;
import dev.dataflow.runner.source.type.DeclaredSchema;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Names;
import dev.dataflow.runner.source.type.Shape;
import dev.dataflow.runner.volume.DataPaths;
import java.util.ArrayList;
import java.util.List;

/** Turns a {@code read} step into a source. */
public final class FileSources {
    private FileSources() {}

    /** Lists the step's files, pins them by size and time, and fixes their schema.  */
    public static Source pin(Read read, DataPaths paths, Database database) {
        ReadOptions.requireSound(read, database);
        Shape.Struct declared = DeclaredSchema.parse(read.schema(), database);

        Listing listing = Listing.of(read.path(), paths);
        Folder folder =
                new Folder(listing.folder().toString(), paths.show(listing.folder()), ReadOptions.encoding(read));
        List<InputFile> files = listing.files();
        if (files.isEmpty()) {
            return nothing(read, declared, folder);
        }
        Format format = ReadOptions.format(read, folder, files);
        ReadOptions.requireApplicable(read, format);
        return surveyed(read, format, declared, new Input(database, folder), files);
    }

    static FileSource surveyed(Read read, Format format, Shape.Struct declared, Input input, List<InputFile> files) {
        try {
            Survey survey = Survey.of(format, read, declared, input, files);
            List<Field> partitions = Partitions.fields(files, survey, declared, input);
            FileSource found = new FileSource(
                    input.folder(),
                    survey.layouts(),
                    survey.fields(),
                    partitions,
                    survey.files(),
                    read.badRows() != null);
            if (read.badRows() != null && !found.files().isEmpty()) {
                new BadRowSource(found).requireFewAtStart(read.badRows().max(), input.database());
            }
            // A key is optional in JSON, files without a row tell nothing, and a stream's later files may have more.
            return withDeclared(
                    found, declared, format == Format.JSON || survey.fields().isEmpty() || read.watch() != null);
        } finally {
            input.close();
        }
    }

    private static Source nothing(Read read, Shape.Struct declared, Folder folder) {
        if (read.format() != null) {
            ReadOptions.requireApplicable(read, read.format());
        }
        if (!Boolean.TRUE.equals(read.allowEmpty())) {
            throw new DataflowException(
                    FailureCode.INPUT_NOT_FOUND,
                    "no file matches " + read.path()
                            + " (names that start with . or _ are skipped); correct path, or set"
                            + " allowEmpty and schema");
        }
        return empty(read, declared, folder);
    }

    static FileSource empty(Read read, Shape.Struct declared, Folder folder) {
        return withDeclared(
                new FileSource(folder, List.of(), List.of(), List.of(), List.of(), read.badRows() != null),
                declared,
                true);
    }

    /** Adds the declared columns that no file has, or refuses them as misspelled. */
    private static FileSource withDeclared(FileSource found, Shape.Struct declared, boolean mayBeAbsent) {
        List<String> names = Column.names(found.columns());
        List<Field> fields = new ArrayList<>(found.fields());
        for (Shape.Member column : declared.members()) {
            if (names.stream().noneMatch(name -> Names.same(name, column.name()))) {
                if (!mayBeAbsent) {
                    throw new DataflowException(
                            FailureCode.INVALID_JOB,
                            "schema names the column " + column.name() + ", which no file has; they have "
                                    + String.join(", ", names));
                }
                fields.add(Field.declared(column.name(), column.shape()));
            }
        }
        return new FileSource(
                found.folder(), found.layouts(), fields, found.partitions(), found.files(), found.setsAside());
    }
}
