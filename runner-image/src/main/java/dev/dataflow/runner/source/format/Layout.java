package dev.dataflow.runner.source.format;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.type.Field;
import java.util.List;
import java.util.Optional;

/** All that is needed to read a file, and is the same for every file that is built like it. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "format")
@JsonSubTypes({
    @JsonSubTypes.Type(value = ParquetLayout.class, name = "parquet"),
    @JsonSubTypes.Type(value = CsvLayout.class, name = "csv"),
    @JsonSubTypes.Type(value = JsonLayout.class, name = "json"),
    @JsonSubTypes.Type(value = TextLayout.class, name = "text")
})
public sealed interface Layout permits ParquetLayout, PlainJsonLayout, RowLayout {
    /** The type in which these files hold a column, if they have it. */
    Optional<String> stored(String column);

    /**
     * The rows of some whole files, or of one part of a file, in their order.
     *
     * @param fields some that these files have
     */
    Relation relation(Input input, List<Slice> run, List<Field> fields);

    /** A layout that gives the same values of these fields in these slices, and may be quicker. */
    default Layout forRun(Input input, List<Slice> run, List<Field> fields) {
        return this;
    }

    /** Where a user finds a row, counted from 1, if its relation does not tell its line. */
    default String place(Folder folder, InputFile file, long row) {
        return "row " + row;
    }

    /** Why DuckDB could not read a file. */
    DataflowException blame(Input input, InputFile file, QueryException error);

    /**
     * Values as the files store them.
     *
     * @param from a FROM clause that has {@code file_index}, the position of a row's slice in the run
     * @param values an expression for each field that was asked for
     * @param line an expression for a row's line in a whole file
     */
    record Relation(String from, List<String> values, String line) {
        Relation(String from, List<String> values) {
            this(from, values, "NULL");
        }
    }
}
