package dev.dataflow.runner.source.format;

import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Names;
import dev.dataflow.runner.source.type.Shape;
import dev.dataflow.runner.source.type.Widening;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads the footers of Parquet files, and finds a type for each column that holds it in every file. */
final class ParquetSurvey {
    private final Shape.Struct declared;
    private final Input input;

    ParquetSurvey(Shape.Struct declared, Input input) {
        this.declared = declared;
        this.input = input;
    }

    Survey of(List<InputFile> files) {
        Map<ByteBuffer, Integer> layoutBySchema = new HashMap<>();
        List<InputFile> examples = new ArrayList<>();
        List<InputFile> surveyed = new ArrayList<>();
        for (InputFile file : files) {
            // A file whose footer is odd is its own example, and so DuckDB's to judge.
            Optional<ParquetFooter> footer = footer(file);
            int layout = footer.map(found -> layoutBySchema.computeIfAbsent(found.schema(), schema -> examples.size()))
                    .orElse(examples.size());
            if (layout == examples.size()) {
                examples.add(file);
            }
            surveyed.add(file.withLayout(layout)
                    .inPieces(footer.map(ParquetFooter::rowGroups).orElse(1)));
        }
        List<List<Column>> schemas = examples.stream().map(this::columns).toList();
        Names names = new Names(schemas.stream().map(Column::names).toList());
        List<ParquetLayout> layouts =
                schemas.stream().map(schema -> layout(schema, names)).toList();
        return new Survey(surveyed, List.copyOf(layouts), fields(layouts, examples));
    }

    private Optional<ParquetFooter> footer(InputFile file) {
        try {
            return ParquetFooter.of(input.folder().resolve(file), file.size());
        } catch (IOException e) {
            throw input.folder().failure(file, e);
        }
    }

    private List<Column> columns(InputFile file) {
        try {
            return input.database().describe("FROM " + ParquetLayout.reader(input, List.of(file)));
        } catch (QueryException error) {
            throw Rows.isContentError(error) ? new ParquetLayout(List.of()).blame(input, file, error) : error;
        }
    }

    private static ParquetLayout layout(List<Column> schema, Names names) {
        List<String> resolved = names.resolve(Column.names(schema));
        return new ParquetLayout(IntStream.range(0, schema.size())
                .mapToObj(index ->
                        new Column(resolved.get(index), schema.get(index).type()))
                .toList());
    }

    private List<Field> fields(List<ParquetLayout> layouts, List<InputFile> examples) {
        Map<String, Field> fields = new LinkedHashMap<>();
        for (int index = 0; index < layouts.size(); index++) {
            InputFile file = examples.get(index);
            for (Column column : layouts.get(index).columns()) {
                Field field = declared.find(column.name())
                        .map(shape -> Field.declared(column.name(), shape))
                        .orElse(Field.inferred(column.name(), new Shape.Leaf(column.type())));
                fields.merge(
                        column.name(),
                        field,
                        (known, found) -> known.equals(found) ? known : widen(known, found, file));
            }
        }
        Survey.requireFewColumns(fields.size());
        return List.copyOf(fields.values());
    }

    private Field widen(Field known, Field found, InputFile file) {
        String before = known.shape().sql();
        String here = found.shape().sql();
        return Widening.of(Shape.of(before, input.database()), Shape.of(here, input.database()))
                .map(shape -> Field.inferred(known.name(), shape))
                .orElseThrow(() -> input.folder()
                        .badData(
                                file,
                                "column " + known.name(),
                                "it is " + here + " here and " + before
                                        + " in the files before, and no type is sure to hold both;"
                                        + " choose one in schema, and each value is checked against it"));
    }
}
