package dev.dataflow.runner.source.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Blocks;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Lines;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Files of JSON objects. Every value is taken out as text, also inside lists and structs, and converted like a CSV's.
 *
 * @param array whether the objects stand in one array
 * @param longNumbers whether some number has more digits than a double, to which DuckDB's parser would round it
 * @param keys the key of each column
 */
public record JsonLayout(boolean array, boolean longNumbers, Map<String, String> keys) implements Layout {
    /** Finds every number that a double might not hold, unless it is whole: DuckDB keeps the digits of those. */
    static final String LONG_NUMBER = "-?(?:[\\d.]{16,}(?:[eE][+-]?\\d+)?|[\\d.]+[eE]-\\d{3,})";

    @Override
    public Optional<String> stored(String column) {
        return Optional.of(Shape.Leaf.TEXT.type()).filter(type -> keys.containsKey(column));
    }

    /** A SELECT of {@code file_index}, and of each object's text as {@code json}. */
    String objects(Input input, List<Slice> run) {
        if (!run.get(0).isWhole()) {
            return "SELECT file_index, line AS json FROM " + Lines.of(input, run)
                    + " WHERE regexp_matches(line, '\\S')";
        }
        return "SELECT file_index, json FROM read_json_objects(" + input.arguments(run, false) + ", format = "
                + Sql.text(array ? "array" : "auto") + ", maximum_object_size = " + Blocks.MAX_LINE_BYTES + ")";
    }

    @Override
    public Relation relation(Input input, List<Slice> run, List<Field> fields) {
        String json = longNumbers ? withLongNumbersQuoted("json") : "json";
        List<String> plain = new ArrayList<>();
        List<String> nested = new ArrayList<>();
        List<String> values = new ArrayList<>();
        for (Field field : fields) {
            String pointer = "/"
                    + requireNonNull(keys.get(field.name())).replace("~", "~0").replace("/", "~1");
            if (field.shape() instanceof Shape.Leaf leaf && !leaf.isDocument()) {
                plain.add(pointer);
                values.add("plain[" + plain.size() + "]");
            } else {
                nested.add(pointer);
                values.add(nested("nested[" + nested.size() + "]", field.shape()));
            }
        }
        List<String> items = new ArrayList<>(List.of("file_index"));
        if (!plain.isEmpty()) {
            items.add(Sql.as("json_extract_string(" + json + ", " + Sql.texts(plain) + ")", "plain"));
        }
        if (!nested.isEmpty()) {
            items.add(Sql.as("json_extract(" + json + ", " + Sql.texts(nested) + ")", "nested"));
        }
        return new Relation("(" + Sql.select(items, "(" + objects(input, run) + ")") + ")", values);
    }

    private static String nested(String json, Shape shape) {
        return shape instanceof Shape.Leaf
                ? "CASE WHEN " + Sql.cast(json, "VARCHAR") + " <> 'null' THEN " + json + " END"
                : "json_transform(" + json + ", " + Sql.text(structure(shape).toString()) + ")";
    }

    private static JsonNode structure(Shape shape) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (shape instanceof Shape.ListOf list) {
            return nodes.arrayNode().add(structure(list.element()));
        }
        if (shape instanceof Shape.Struct struct) {
            ObjectNode object = nodes.objectNode();
            struct.members().forEach(member -> object.set(member.name(), structure(member.shape())));
            return object;
        }
        return nodes.textNode((((Shape.Leaf) shape).isDocument() ? Shape.Leaf.JSON : Shape.Leaf.TEXT).type());
    }

    /**
     * Strings are matched too, so that digits inside them are passed over. A replacement cannot depend on which
     * alternative matched, so both get marks, which no JSON text can hold, and the empty pairs are then removed.
     */
    private static String withLongNumbersQuoted(String json) {
        String marked = "regexp_replace(" + json + ", " + Sql.text("(\"(?:[^\"\\\\]|\\\\.)*\")|(" + LONG_NUMBER + ")")
                + ", " + Sql.text("\\1\u0001\\2\u0001") + ", 'g')";
        return "CASE WHEN regexp_matches(" + json + ", " + Sql.text(LONG_NUMBER) + ") THEN replace(replace(" + marked
                + ", repeat(chr(1), 2), ''), chr(1), '\"') ELSE " + json + " END";
    }

    @Override
    public String place(Folder folder, InputFile file, long row) {
        return "line " + JsonPlaces.lineOf(folder, file, array, row);
    }

    @Override
    public DataflowException blame(Folder folder, InputFile file, QueryException error) {
        JsonPlaces.requireWellFormed(folder, file, array);
        String reason = error.failure().detail().replaceFirst("^Malformed JSON in file .*?\", ", "");
        String tooLong = "an object is longer than " + (Blocks.MAX_LINE_BYTES >> 20) + " MiB";
        return folder.badData(
                file, "as JSON", (reason.contains("maximum_object_size") ? tooLong : reason) + JsonPlaces.REMEDY);
    }
}
