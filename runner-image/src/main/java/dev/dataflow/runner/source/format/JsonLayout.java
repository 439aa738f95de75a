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
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.row.Cells;
import dev.dataflow.runner.source.row.Grid;
import dev.dataflow.runner.source.row.Syntax;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Files of JSON objects. Every value is taken out as text, also inside lists and structs, and converted like a CSV's.
 *
 * @param array whether the objects stand in one array
 * @param lines whether each stands on a line of its own
 * @param longNumbers whether some number has more digits than a double, to which DuckDB's parser would round it
 * @param keys the key of each column
 * @param expected what each object is checked against as it is read, if no survey has seen them all
 */
public record JsonLayout(
        boolean array,
        boolean lines,
        boolean longNumbers,
        Map<String, String> keys,
        @Nullable Expected expected) implements RowLayout {
    /** Finds every number that a double might not hold, unless it is whole: DuckDB keeps the digits of those. */
    static final String LONG_NUMBER = "-?(?:[\\d.]{16,}(?:[eE][+-]?\\d+)?|[\\d.]+[eE]-\\d{3,})";

    /**
     * What a stream takes.
     *
     * @param nested the fields that are lists or structs
     * @param ignoresOtherKeys whether a key that is no column is left out, and is no fault
     */
    public record Expected(List<Field> nested, boolean ignoresOtherKeys) {}

    /** A line without the white space before its value. */
    static String trimmed(String line) {
        return "CASE WHEN starts_with(" + line + ", '{') THEN " + line + " ELSE ltrim(" + line + ", " + Sql.text(" \t")
                + ") END";
    }

    @Override
    public Optional<String> stored(String column) {
        return Optional.of(Shape.Leaf.TEXT.type()).filter(type -> keys.containsKey(column));
    }

    /** A SELECT of {@code file_index}, and of each object's text as {@code json}. */
    String objects(Input input, List<Slice> run) {
        boolean areSmall = run.stream().mapToLong(Slice::bytes).sum() / run.size() < Input.SMALL_FILE_BYTES;
        if (!run.get(0).isWhole()
                || run.stream().anyMatch(slice -> !slice.file().isEntire())
                || (lines && areSmall)) {
            return "SELECT file_index, " + trimmed(Cells.column(0)) + " AS json FROM "
                    + new Cells(input, run, grid(), List.of(0), Cells.Faults.FAIL).relation();
        }
        return "SELECT file_index, json FROM read_json_objects(" + input.arguments(run) + ", format = "
                + Sql.text(array ? "array" : "auto") + ", maximum_object_size = " + Blocks.MAX_LINE_BYTES + ")";
    }

    @Override
    public Grid grid() {
        return new Grid.OfLines(Syntax.ANY_LINES, true);
    }

    @Override
    public Relation relation(Input input, List<Slice> run, List<Field> fields) {
        String objects = objects(input, run);
        if (expected != null) {
            objects = sound("SELECT *, NULL AS fault FROM (" + objects + ")", List.of())
                    + " WHERE CASE WHEN fault IS NULL THEN true ELSE error(fault) END";
        }
        return values(objects, List.of("file_index"), fields);
    }

    @Override
    public Layout forRun(Input input, List<Slice> run, List<Field> fields) {
        return PlainJsonLayout.forRun(this, input, run, fields).orElse(this);
    }

    /** Whether a field is taken out as one text. */
    static boolean isPlain(Field field) {
        return field.shape() instanceof Shape.Leaf leaf && !leaf.isDocument();
    }

    @Override
    public Relation marked(Input input, List<Slice> run, List<Field> fields, Cells.Faults faults) {
        String lines = "SELECT *, " + Cells.column(0) + " AS json FROM "
                + new Cells(input, run, grid(), List.of(0), faults).relation();
        Relation sound = values(sound(lines, fields), List.of("file_index", "line_number", "fault", "raw"), fields);
        return new Relation(sound.from(), sound.values(), "line_number");
    }

    /** A query's rows with their {@code fault}, and with no {@code json} where there is one. */
    private String sound(String objects, List<Field> fields) {
        List<String> checks = new ArrayList<>(List.of("WHEN fault IS NOT NULL THEN fault", JsonFaults.ofLine("json")));
        if (expected != null) {
            checks.add(JsonFaults.ofKeys("json", keys.values(), expected.ignoresOtherKeys()));
        }
        for (Field field : expected == null ? fields : expected.nested()) {
            if (field.declared() && !(field.shape() instanceof Shape.Leaf)) {
                checks.add(JsonFaults.ofStructure("json_extract(json, " + Sql.text(pointer(field)) + ")", field));
            }
        }
        // The unnest keeps the checks from being copied into every expression that depends on them.
        String judged = "SELECT * REPLACE (unnest([CASE " + String.join(" ", checks) + " END]) AS fault) FROM ("
                + objects + ")";
        return "SELECT * REPLACE (CASE WHEN fault IS NULL THEN json END AS json) FROM (" + judged + ")";
    }

    private String pointer(Field field) {
        return JsonFaults.pointer(requireNonNull(keys.get(field.name())));
    }

    /** Takes fields out of a query's {@code json}, and carries some of its other columns along. */
    private Relation values(String objects, List<String> carried, List<Field> fields) {
        String json = longNumbers ? withLongNumbersQuoted("json") : "json";
        List<String> plain = new ArrayList<>();
        List<String> nested = new ArrayList<>();
        List<String> values = new ArrayList<>();
        for (Field field : fields) {
            String pointer = pointer(field);
            if (isPlain(field)) {
                plain.add(pointer);
                values.add("plain[" + plain.size() + "]");
            } else {
                nested.add(pointer);
                values.add(nested("nested[" + nested.size() + "]", field.shape()));
            }
        }
        List<String> items = new ArrayList<>(carried);
        if (!plain.isEmpty()) {
            items.add(Sql.as("json_extract_string(" + json + ", " + Sql.texts(plain) + ")", "plain"));
        }
        if (!nested.isEmpty()) {
            items.add(Sql.as("json_extract(" + json + ", " + Sql.texts(nested) + ")", "nested"));
        }
        return new Relation("(" + Sql.select(items, "(" + objects + ")") + ")", values);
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
    public DataflowException blame(Input input, InputFile file, QueryException error) {
        Folder folder = input.folder();
        if (expected != null && lines) {
            return firstFaultyLine(input, file)
                    .orElseGet(() ->
                            folder.badData(file, "as JSON", error.failure().detail()));
        }
        JsonPlaces.requireWellFormed(folder, file, array);
        if (array) {
            JsonPlaces.requireNoTrailingComma(folder, file);
        }
        String reason = error.failure().detail().replaceFirst("^Malformed JSON in file .*?\", ", "");
        String tooLong = "an object is longer than " + (Blocks.MAX_LINE_BYTES >> 20) + " MiB";
        boolean isLines = !array && JsonPlaces.startsWithWholeLine(folder, file);
        return (isLines ? firstFaultyLine(input, file) : firstUnexpected(input, file))
                .orElseGet(() -> folder.badData(
                        file,
                        "as JSON",
                        (reason.contains("maximum_object_size") ? tooLong : reason) + JsonPlaces.REMEDY));
    }

    private Optional<DataflowException> firstUnexpected(Input input, InputFile file) {
        if (expected == null) {
            return Optional.empty();
        }
        String numbered = "SELECT *, NULL AS fault, row_number() OVER () AS number FROM ("
                + objects(input, List.of(Slice.whole(file))) + ")";
        return input
                .database()
                .query(
                        "SELECT number, fault FROM (" + sound(numbered, List.of())
                                + ") WHERE fault IS NOT NULL ORDER BY 1 LIMIT 1",
                        row -> input.folder()
                                .badData(file, place(input.folder(), file, row.getLong(1)), row.getString(2)))
                .stream()
                .findFirst();
    }

    /** Sound JSON can still have two objects on a line, or one over several. */
    private Optional<DataflowException> firstFaultyLine(Input input, InputFile file) {

        return unreadableRow(input, file, Cells.Faults.FAIL)
                .or(() -> input
                        .database()
                        .query(
                                "SELECT line_number, fault FROM "
                                        + marked(input, List.of(Slice.whole(file)), List.of(), Cells.Faults.MARK)
                                                .from() + " WHERE fault IS NOT NULL ORDER BY 1 LIMIT 1",
                                row -> input.folder()
                                        .badData(
                                                file,
                                                "line " + row.getLong(1),
                                                row.getString(2)
                                                        + (row.getString(2).contains(";") ? "" : JsonPlaces.REMEDY)))
                        .stream()
                        .findFirst());
    }
}
