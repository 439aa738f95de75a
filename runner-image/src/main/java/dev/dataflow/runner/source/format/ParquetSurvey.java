package dev.dataflow.runner.source.format;

import static java.util.Objects.requireNonNull;

import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Names;
import dev.dataflow.runner.source.type.Shape;
import dev.dataflow.runner.source.type.Widening;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Reads the footers of Parquet files, and finds a type for each column that holds it in every file. */
final class ParquetSurvey {
    private final Shape.Struct declared;
    private final Input input;

    /** Files whose schemas have one digest have the same columns. */
    private record Footer(String schemaDigest, int rowGroups) {}

    ParquetSurvey(Shape.Struct declared, Input input) {
        this.declared = declared;
        this.input = input;
    }

    Survey of(List<InputFile> files) {
        Map<String, Footer> footers = guarded(files, this::footers);
        Map<String, Integer> layoutByDigest = new HashMap<>();
        List<InputFile> examples = new ArrayList<>();
        List<InputFile> surveyed = new ArrayList<>();
        for (InputFile file : files) {
            Footer footer =
                    requireNonNull(footers.get(input.folder().resolve(file).toString()));
            int layout = layoutByDigest.computeIfAbsent(footer.schemaDigest(), digest -> examples.size());
            if (layout == examples.size()) {
                examples.add(file);
            }
            surveyed.add(file.withLayout(layout).inPieces(footer.rowGroups()));
        }
        List<List<Column>> schemas = examples.stream()
                .map(file -> guarded(
                        List.of(file), some -> input.database().describe("FROM " + ParquetLayout.reader(input, some))))
                .toList();
        Names names = new Names(schemas.stream().map(Column::names).toList());
        List<ParquetLayout> layouts =
                schemas.stream().map(schema -> layout(schema, names)).toList();
        return new Survey(surveyed, List.copyOf(layouts), fields(layouts, examples));
    }

    private Map<String, Footer> footers(List<InputFile> files) {
        String query =
                "SELECT parquet_file_metadata[1].file_name, md5(CAST(list_transform(parquet_schema, lambda part: "
                        + "struct_update(part, file_name := NULL)) AS VARCHAR)), "
                        + "parquet_file_metadata[1].num_row_groups "
                        + "FROM parquet_full_metadata(" + input.paths(files) + ")";
        Map<String, Footer> footers = new HashMap<>();
        input.database()
                .query(query, row -> Map.entry(row.getString(1), new Footer(row.getString(2), row.getInt(3))))
                .forEach(entry -> footers.put(entry.getKey(), entry.getValue()));
        return footers;
    }

    private <T> T guarded(List<InputFile> files, Function<List<InputFile>, T> work) {
        try {
            return work.apply(files);
        } catch (QueryException error) {
            Rows rows = new Rows(input, List.of(new ParquetLayout(List.of())));
            throw Rows.bisect(
                            Rows.whole(files),
                            some -> requireNonNull(
                                    work.apply(some.stream().map(Slice::file).toList())))
                    .<RuntimeException>map(rows::blame)
                    .orElse(error);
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
