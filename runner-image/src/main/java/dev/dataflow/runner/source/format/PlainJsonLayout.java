package dev.dataflow.runner.source.format;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Blocks;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.type.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A stream's JSON lines that were found to be {@link PlainObjects}, and so need no further check. It is never stored.
 *
 * @param kinds of the wanted columns
 */
record PlainJsonLayout(JsonLayout of, Map<String, PlainObjects.Kind> kinds) implements Layout {
    /** This layout for some slices, if they have it. */
    static Optional<Layout> forRun(JsonLayout layout, Input input, List<Slice> run, List<Field> fields) {
        JsonLayout.Expected expected = layout.expected();
        // A key that had to be renamed as a column would not do as the name of a struct's field either.
        if (expected == null
                || !layout.lines()
                || !expected.nested().isEmpty()
                || fields.isEmpty()
                || !fields.stream()
                        .allMatch(field -> JsonLayout.isPlain(field)
                                && field.name().equals(layout.keys().get(field.name())))) {
            return Optional.empty();
        }
        Map<String, PlainObjects.Kind> kinds = new LinkedHashMap<>();
        fields.forEach(field -> kinds.put(field.name(), PlainObjects.Kind.of(field)));
        Map<String, PlainObjects.Kind> known = new LinkedHashMap<>(kinds);
        layout.keys().values().forEach(key -> known.putIfAbsent(key, PlainObjects.Kind.UNWANTED));
        return Blocks.allMatch(input, run, () -> new PlainObjects(known, expected.ignoresOtherKeys())::holds)
                ? Optional.of(new PlainJsonLayout(layout, kinds))
                : Optional.empty();
    }

    @Override
    public Optional<String> stored(String column) {
        return Optional.ofNullable(kinds.get(column)).map(kind -> kind.type);
    }

    @Override
    public Relation relation(Input input, List<Slice> run, List<Field> fields) {
        Map<String, String> types = new LinkedHashMap<>();
        for (Field field : fields) {
            PlainObjects.Kind kind = requireNonNull(kinds.get(field.name()));
            // The conversion would give NULL for a day that does not exist, where a cast fails.
            types.put(field.name(), (kind == PlainObjects.Kind.MOMENT ? PlainObjects.Kind.TEXT : kind).type);
        }
        List<String> aliases =
                IntStream.range(0, fields.size()).mapToObj(index -> "p" + index).toList();
        List<String> values = IntStream.range(0, fields.size())
                .mapToObj(index -> Sql.cast(
                        aliases.get(index), stored(fields.get(index).name()).orElseThrow()))
                .toList();
        if (input.takesWhole(run)) {
            String columns = types.entrySet().stream()
                    .map(column -> Sql.name(column.getKey()) + ": " + Sql.text(column.getValue()))
                    .collect(joining(", ", "{", "}"));
            return new Relation(
                    "read_json(" + input.arguments(run) + ", format = 'newline_delimited', records = true, columns = "
                            + columns + ", maximum_object_size = " + Blocks.MAX_LINE_BYTES + ") AS file("
                            + Sql.names(aliases) + ")",
                    values);
        }
        List<String> items = new ArrayList<>(List.of("file_index"));
        types.keySet().forEach(key -> items.add("struct_extract(object, " + Sql.text(key) + ")"));
        String objects = "(SELECT file_index, json_transform(json, "
                + Sql.text(Json.MAPPER.valueToTree(types).toString()) + ") AS object FROM (" + of.objects(input, run)
                + "))";
        return new Relation(
                "(" + Sql.select(items, objects) + ") AS file(file_index, " + Sql.names(aliases) + ")", values);
    }

    @Override
    public DataflowException blame(Input input, InputFile file, QueryException error) {
        return of.blame(input, file, error);
    }
}
