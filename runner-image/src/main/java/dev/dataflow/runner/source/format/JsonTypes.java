package dev.dataflow.runner.source.format;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.format.JsonStructure.Kind;
import dev.dataflow.runner.source.type.Candidate;
import dev.dataflow.runner.source.type.Candidates;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Inference;
import dev.dataflow.runner.source.type.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Types the scalars of JSON columns at any depth. A string is never a number, but it may be a date or a time. */
final class JsonTypes {
    private final Shape.Struct declared;
    private final Rows rows;
    private final List<InputFile> files;

    /**
     * A place whose type depends on its values.
     *
     * @param values an expression for those of one row
     * @param isList whether that is a list of them, as it is under an array
     */
    private record Scalar(JsonStructure structure, String values, boolean isList) {}

    JsonTypes(Shape.Struct declared, Rows rows, List<InputFile> files) {
        this.declared = declared;
        this.rows = rows;
        this.files = files;
    }

    List<Field> of(Map<String, JsonStructure> columns) {
        List<Field> asText = new ArrayList<>();
        List<Scalar> scalars = new ArrayList<>();
        columns.forEach((name, structure) -> {
            if (declared.find(name).isEmpty()) {
                collect(new Scalar(structure, Inference.column(asText.size()), false), scalars);
                asText.add(Field.inferred(name, structure.shape(scalar -> Shape.Leaf.TEXT)));
            }
        });
        Map<JsonStructure, Shape> types = new HashMap<>();
        // Lists are unnested side by side, which would repeat or drop the other values of their rows.
        for (boolean lists : List.of(false, true)) {
            infer(
                    asText,
                    scalars.stream().filter(scalar -> scalar.isList() == lists).toList(),
                    types);
        }
        return columns.entrySet().stream()
                .map(column -> field(column.getKey(), column.getValue(), types))
                .toList();
    }

    private Field field(String name, JsonStructure structure, Map<JsonStructure, Shape> types) {
        Shape found = structure.shape(scalar ->
                types.getOrDefault(scalar, scalar.isOnly(Kind.BOOLEAN) ? new Shape.Leaf("BOOLEAN") : Shape.Leaf.TEXT));
        Optional<Shape> chosen = declared.find(name);
        if (chosen.isPresent() && rows.sieve() == null && !structure.fitsInto(chosen.get())) {
            throw new DataflowException(
                    FailureCode.BAD_DATA,
                    "schema: " + chosen.get().sql() + " has no place for all that the column " + name
                            + " holds, which is shaped like " + found.sql()
                            + "; declare every key, or declare the column JSON");
        }
        return chosen.map(shape -> Field.declared(name, shape)).orElse(Field.inferred(name, found));
    }

    private static void collect(Scalar place, List<Scalar> scalars) {
        JsonStructure structure = place.structure();
        if (structure.isOnly(Kind.ARRAY)) {
            collect(
                    new Scalar(
                            structure.element(),
                            place.isList() ? "flatten(" + place.values() + ")" : place.values(),
                            true),
                    scalars);
        } else if (structure.isStruct()) {
            structure.members().forEach((key, member) -> {
                String value =
                        "struct_extract(" + (place.isList() ? "item" : place.values()) + ", " + Sql.text(key) + ")";
                String values =
                        place.isList() ? "list_transform(" + place.values() + ", lambda item: " + value + ")" : value;
                collect(new Scalar(member, values, place.isList()), scalars);
            });
        } else if (structure.isOnly(Kind.NUMBER) || structure.isOnly(Kind.STRING)) {
            scalars.add(place);
        }
    }

    private void infer(List<Field> asText, List<Scalar> scalars, Map<JsonStructure, Shape> types) {
        if (scalars.isEmpty()) {
            return;
        }
        List<String> items = new ArrayList<>();
        for (Scalar scalar : scalars) {
            items.add(scalar.isList() ? "unnest(" + scalar.values() + ")" : scalar.values());
        }
        String names = Sql.names(
                IntStream.range(0, items.size()).mapToObj(Inference::column).toList());
        List<List<Candidate>> candidates = scalars.stream()
                .map(scalar -> scalar.structure().isOnly(Kind.NUMBER) ? Candidates.NUMBERS : Candidates.ISO_TIMES)
                .toList();
        List<Inference.Verdict> verdicts = rows.over(
                files,
                run -> rows.stored(run, asText),
                query -> Inference.infer(
                        rows.input().database(),
                        "FROM (" + Sql.select(items, "(" + query + ")") + ") AS scalars(" + names + ")",
                        candidates));
        for (int index = 0; index < scalars.size(); index++) {
            types.put(scalars.get(index).structure(), verdicts.get(index).best().type());
        }
    }
}
