package dev.dataflow.runner.source.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.Json;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.type.Candidates;
import dev.dataflow.runner.source.type.Names;
import dev.dataflow.runner.source.type.Shape;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Finds every key of JSON files, and the structure of its values, from all rows. */
final class JsonSurvey {
    private static final int ORDERING_ROWS = 1000;
    private static final int FIRST_LINE_LENGTH = 1 << 16;

    /** A key that some object in a row has twice, or NULL. */
    private static final String REPEATED_KEY =
            "list_mode(list_filter(list_append(json_keys(json, '$..*'), json_keys(json)),"
                    + " lambda names: list_unique(names) < len(names))[1])";

    private final Shape.Struct declared;
    private final Input input;
    private final Rows unsurveyed;
    private final JsonStructure root = new JsonStructure(0);

    JsonSurvey(Shape.Struct declared, Input input) {
        this.declared = declared;
        this.input = input;
        this.unsurveyed = new Rows(input, layouts(false, Map.of()));
    }

    /** The layout of files of objects, and then that of arrays. */
    private static List<Layout> layouts(boolean longNumbers, Map<String, String> keys) {
        return List.of(new JsonLayout(false, longNumbers, keys), new JsonLayout(true, longNumbers, keys));
    }

    Survey of(List<InputFile> listed) {
        List<InputFile> files =
                listed.stream().flatMap(file -> arranged(file).stream()).toList();
        if (files.isEmpty()) {
            return new Survey(files, List.of(), List.of());
        }
        boolean longNumbers = unsurveyed.over(files, this::objects, query -> mergeStructures(files, query));
        List<String> keys = List.copyOf(root.members().keySet());
        List<String> names = new Names(List.of(keys)).resolve(keys);
        Map<String, String> keyByName = new HashMap<>();
        Map<String, JsonStructure> columns = new LinkedHashMap<>();
        for (int index = 0; index < keys.size(); index++) {
            keyByName.put(names.get(index), keys.get(index));
            columns.put(names.get(index), root.members().get(keys.get(index)));
        }
        List<Layout> layouts = layouts(longNumbers, keyByName);
        return new Survey(files, layouts, new JsonTypes(declared, new Rows(input, layouts), files).of(columns));
    }

    /** The file with its layout and pieces, unless it is empty. */
    private Optional<InputFile> arranged(InputFile file) {
        Folder folder = input.folder();
        int first = folder.read(file, text -> {
            int letter;
            do {
                letter = text.read();
            } while (Character.isWhitespace(letter));
            return letter;
        });
        if (first == '[') {
            JsonPlaces.requireWellFormed(folder, file, true);
            return Optional.of(file.withLayout(1));
        }
        InputFile divided = file.inByteRanges();
        boolean canDivide = divided.pieces() > 1 && folder.isPlain(file) && startsWithWholeObject(file);
        return first < 0 ? Optional.empty() : Optional.of(canDivide ? divided : file);
    }

    /** DuckDB then holds every line of the file to the same. */
    private boolean startsWithWholeObject(InputFile file) {
        String line = input.folder().read(file, text -> {
            char[] start = new char[FIRST_LINE_LENGTH];
            return new String(start, 0, Math.max(0, text.read(start)))
                    .lines()
                    .findFirst()
                    .orElse("");
        });
        return input.database()
                .query("SELECT json_valid(" + Sql.text(line) + ")", row -> row.getBoolean(1))
                .get(0);
    }

    private String objects(Rows.Run run) {
        return ((JsonLayout) run.layout()).objects(input, run.slices());
    }

    /** Returns whether there is a number that a double would round. */
    private boolean mergeStructures(List<InputFile> files, String objects) {
        Database database = input.database();
        // Keys are in the order of the first rows; later ones follow in an order that no thread's timing decides.
        database.strings("SELECT json_structure(json) FROM (" + objects + ") LIMIT " + ORDERING_ROWS).stream()
                .distinct()
                .forEach(this::merge);
        String isRounded = "len(list_filter(regexp_extract_all(json, " + Sql.text(JsonLayout.LONG_NUMBER)
                + "), lambda number: regexp_matches(number, '[.eE]') AND NOT " + Candidates.isDouble("number")
                + ")) > 0";
        String hasLongNumber = "CASE WHEN regexp_matches(json, " + Sql.text(JsonLayout.LONG_NUMBER) + ") THEN "
                + isRounded + " ELSE false END";
        // The outermost keys are checked once for all rows that share them, and most rows hold no other object.
        String repeatsKey = "list_unique(keys) < len(keys) OR count(CASE WHEN contains(substr(json, 2), '{') THEN "
                + REPEATED_KEY + " END) > 0";
        List<Flags> flags = database.query(
                "SELECT json_structure(json), bool_or(" + hasLongNumber + "), bool_or(NOT starts_with(json, '{')), "
                        + repeatsKey + " FROM (SELECT json, json_keys(json) AS keys FROM (" + objects
                        + ")) GROUP BY 1, keys ORDER BY 1",
                row -> {
                    merge(row.getString(1));
                    return new Flags(row.getBoolean(2), row.getBoolean(3), row.getBoolean(4));
                });
        if (flags.stream().anyMatch(Flags::noObject)) {
            refuse(
                    files,
                    "NOT starts_with(json, '{')",
                    "json",
                    value -> value + " is not an object" + JsonPlaces.REMEDY);
        }
        if (flags.stream().anyMatch(Flags::repeatedKey)) {
            refuse(
                    files,
                    REPEATED_KEY + " IS NOT NULL",
                    REPEATED_KEY,
                    key -> "an object has the key '" + key + "' twice; remove one, or read the file with format: text");
        }
        return flags.stream().anyMatch(Flags::longNumber);
    }

    private record Flags(boolean longNumber, boolean noObject, boolean repeatedKey) {}

    private void merge(String structure) {
        // An empty object has no structure, and what is no object is refused.
        if (structure.startsWith("{")) {
            root.add(Json.read(structure, JsonNode.class));
            Survey.requireFewColumns(root.members().size());
        }
    }

    private void refuse(List<InputFile> files, String condition, String value, UnaryOperator<String> complaint) {
        throw unsurveyed
                .firstRow(files, this::objects, condition, value, complaint)
                .orElseThrow();
    }
}
