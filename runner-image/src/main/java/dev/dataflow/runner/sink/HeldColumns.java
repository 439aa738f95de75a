package dev.dataflow.runner.sink;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Format;
import dev.dataflow.model.spec.Read;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.FileSource;
import dev.dataflow.runner.source.FileSources;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Names;
import dev.dataflow.runner.source.type.Shape;
import dev.dataflow.runner.source.type.Widening;
import dev.dataflow.runner.volume.DataPaths;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Refuses new files that could not be read as one table with those that a sink keeps. Columns are matched by name, so
 * they may come and go, and text of any two types reads as VARCHAR; but two Parquet types need a third that holds both.
 */
public record HeldColumns(SinkTarget target, Database database) {
    /** Takes a query with the columns that the new files will have. */
    public void requireAgreement(String stored, List<String> partitionBy) {
        if (!target.keepsFiles() || target.format() != Format.PARQUET) {
            return;
        }
        // What is no table of Parquet files as it is has no types to agree with.
        List<Field> held =
                held(Map.of("format", "parquet")).map(FileSource::fields).orElse(List.of());
        Shape.Struct added = held.isEmpty() ? new Shape.Struct(List.of()) : asRead(stored);
        for (Field field : held) {
            if (partitionBy.stream().anyMatch(key -> Names.same(key, field.name()))) {
                throw mismatch("holds the column " + field.name() + " inside its files, and not only in folder names");
            }
            Shape type = added.find(field.name()).orElse(field.shape());
            if (!type.equals(field.shape())
                    && Widening.of(parts(field.shape()), parts(type)).isEmpty()) {
                throw mismatch("holds the column " + field.name() + " as "
                        + field.shape().sql() + ", but the new rows have it as " + type.sql()
                        + ", and no type is sure to hold both");
            }
        }
    }

    /** Refuses a folder of CSV files with any other columns than these. */
    public void requireExactly(List<Column> columns) {
        // With every type declared, only the headers are read.
        String schema = columns.stream()
                .map(column -> Sql.name(column.name()) + " " + column.type())
                .collect(joining(", "));
        if (SinkTarget.holdsData(Path.of(target.folder()), new Volume())
                && held(Map.of("format", "csv", "schema", schema, "allowEmpty", true))
                        .filter(source -> source.columns().equals(columns))
                        .isEmpty()) {
            throw mismatch("holds other data");
        }
    }

    /** The folder as a source, if it can be read with these options. */
    private Optional<FileSource> held(Map<String, Object> options) {
        Path folder = Path.of(target.folder());
        if (!Files.isDirectory(folder)) {
            return Optional.empty();
        }
        Read read = Json.MAPPER.convertValue(
                Json.MAPPER.<ObjectNode>valueToTree(options).put("path", "."), Read.class);
        try {
            return Optional.of((FileSource) FileSources.pin(read, new DataPaths(folder, List.of()), database));
        } catch (DataflowException e) {
            if (e.failure().code() == FailureCode.STORAGE_ERROR) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Parquet changes some types, such as an ENUM, which only writing a file shows. */
    private Shape.Struct asRead(String query) {
        try {
            Path file = Input.temporaryFile(database);
            try {
                database.execute(
                        "COPY (FROM (" + query + ") LIMIT 0) TO " + Sql.text(file.toString()) + " (FORMAT parquet)");
                return new Shape.Struct(
                        database
                                .describe("FROM read_parquet(" + Sql.files(List.of(file))
                                        + ", hive_partitioning = false)")
                                .stream()
                                .map(column -> new Shape.Member(column.name(), new Shape.Leaf(column.type())))
                                .toList());
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Shape parts(Shape type) {
        return Shape.of(type.sql(), database);
    }

    private DataflowException mismatch(String how) {
        return new DataflowException(target.mismatch(how));
    }
}
