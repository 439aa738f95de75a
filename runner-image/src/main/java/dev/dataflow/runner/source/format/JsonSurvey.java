package dev.dataflow.runner.source.format;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Compression;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.type.Candidates;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Names;
import dev.dataflow.runner.source.type.Shape;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Finds every key of JSON files, and the structure of its values, from all rows. */
final class JsonSurvey {
    private static final int ORDERING_ROWS = 1000;

    /** On a value of the type JSON, a failure of this function brings the whole database down. */
    private static final String STRUCTURE =
            "coalesce(TRY(json_structure(CAST(json AS VARCHAR))), error('a value cannot be read as JSON'))";

    private static final String REPEATED_KEY = JsonFaults.repeatedKey("json");

    private final Shape.Struct declared;
    private final Input input;
    private final boolean setsAside;

    /** Whether all files but arrays have one object a line. */
    private boolean allLines = true;

    JsonSurvey(Shape.Struct declared, Input input, boolean setsAside) {
        this.declared = declared;
        this.input = input;
        this.setsAside = setsAside;
    }

    /** The layout of files of objects, and then that of arrays. */
    private List<Layout> layouts(boolean longNumbers, Map<String, String> keys) {
        return List.of(
                new JsonLayout(false, allLines, longNumbers, keys, null),
                new JsonLayout(true, false, longNumbers, keys, null));
    }

    Survey of(List<InputFile> listed) {
        List<InputFile> files =
                listed.stream().flatMap(file -> arranged(file).stream()).toList();
        if (files.isEmpty()) {
            return new Survey(files, List.of(), List.of());
        }
        JsonStructure root = new JsonStructure(0);
        Sieve sieve = setsAside ? new Sieve(List.of()) : null;
        boolean longNumbers = mergeStructures(new Rows(input, layouts(false, Map.of()), sieve), files, root);
        Map<String, String> keys = named(root, Map.of());
        if (setsAside && !declared.members().isEmpty()) {
            // Only now is it known which keys are declared, and so which rows are left to tell the other keys.
            List<Field> checked = keys.keySet().stream()
                    .flatMap(name -> declared.find(name).map(shape -> Field.declared(name, shape)).stream())
                    .toList();
            sieve = new Sieve(checked);
            root = new JsonStructure(0);
            mergeStructures(new Rows(input, layouts(longNumbers, keys), sieve), files, root);
            keys.keySet().removeIf(name -> declared.find(name).isEmpty());
            keys = named(root, keys);
        }
        Map<String, JsonStructure> columns = new LinkedHashMap<>();
        for (Map.Entry<String, String> key : keys.entrySet()) {
            columns.put(key.getKey(), root.members().getOrDefault(key.getValue(), new JsonStructure(1)));
        }
        List<Layout> layouts = layouts(longNumbers, keys);
        return new Survey(files, layouts, new JsonTypes(declared, new Rows(input, layouts, sieve), files).of(columns));
    }

    /** The keys in their order, by the names of their columns, of which some are settled already. */
    private static Map<String, String> named(JsonStructure root, Map<String, String> settled) {
        List<String> header = new ArrayList<>(settled.keySet());
        root.members().keySet().stream()
                .filter(key -> !settled.containsValue(key))
                .forEach(header::add);
        Iterator<String> names = new Names(List.of(header)).resolve(header).listIterator(settled.size());
        Map<String, String> nameByKey = settled.keySet().stream().collect(toMap(settled::get, name -> name));
        Map<String, String> keys = new LinkedHashMap<>();
        root.members()
                .keySet()
                .forEach(key -> keys.put(nameByKey.containsKey(key) ? nameByKey.get(key) : names.next(), key));
        keys.putAll(settled);
        return keys;
    }

    /** The file with its layout and pieces, unless it is empty. */
    private Optional<InputFile> arranged(InputFile file) {
        Folder folder = input.folder();
        // DuckDB, which expands only JSON, may take the place where a file is cut for the end of its data. The file is
        // pinned, so this check holds for every task.
        if (file.compression() != Compression.NONE) {
            folder.requireComplete(file);
        }
        if (setsAside) {
            JsonPlaces.requireLines(folder, file);
            return Optional.of(folder.divided(file));
        }
        if (JsonPlaces.startsWithWholeLine(folder, file)) {
            return Optional.of(folder.divided(file));
        }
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
        allLines &= first < 0;
        return first < 0 ? Optional.empty() : Optional.of(file);
    }

    private String objects(Rows rows, Rows.Run run) {
        Sieve sieve = rows.sieve();
        if (sieve == null) {
            return "SELECT *, NULL AS line_number FROM (" + ((JsonLayout) run.layout()).objects(input, run.slices())
                    + ")";
        }
        Layout.Relation kept = sieve.keptText(input, run);
        return "SELECT file_index, line_number, "
                + JsonLayout.trimmed(kept.values().get(0)) + " AS json FROM " + kept.from();
    }

    /** Returns whether there is a number that a double would round. */
    private boolean mergeStructures(Rows rows, List<InputFile> files, JsonStructure root) {
        List<Flags> flags = rows.over(
                files,
                run -> "SELECT json, " + STRUCTURE + " AS structure FROM (" + objects(rows, run) + ")",
                objects -> mergeStructures(objects, root));
        if (flags.stream().anyMatch(Flags::noObject)) {
            throw refusal(
                            rows,
                            files,
                            "NOT starts_with(json, '{')",
                            "json",
                            value -> value + " is not an object" + JsonPlaces.REMEDY)
                    .orElseThrow();
        }
        if (flags.stream().anyMatch(Flags::repeatedKey)) {
            throw refusal(
                            rows,
                            files,
                            REPEATED_KEY + " IS NOT NULL",
                            REPEATED_KEY,
                            key -> "an object has the key '" + key + JsonFaults.REPEATED)
                    .orElseThrow();
        }
        return flags.stream().anyMatch(Flags::longNumber);
    }

    private List<Flags> mergeStructures(String objects, JsonStructure root) {
        Database database = input.database();
        // Keys are in the order of the first rows; later ones follow in an order that no thread's timing decides.
        database.strings("SELECT structure FROM (" + objects + ") LIMIT " + ORDERING_ROWS).stream()
                .distinct()
                .forEach(structure -> merge(structure, root));
        String isRounded = "len(list_filter(regexp_extract_all(json, " + Sql.text(JsonLayout.LONG_NUMBER)
                + "), lambda number: regexp_matches(number, '[.eE]') AND NOT " + Candidates.isDouble("number")
                + ")) > 0";
        String hasLongNumber = "CASE WHEN regexp_matches(json, " + Sql.text(JsonLayout.LONG_NUMBER) + ") THEN "
                + isRounded + " ELSE false END";
        // The outermost keys are checked once for all rows that share them, and most rows hold no other object.
        String repeatsKey = "list_unique(keys) < len(keys) OR count(CASE WHEN contains(substr(json, 2), '{') THEN "
                + REPEATED_KEY + " END) > 0";
        return database.query(
                "SELECT structure, bool_or(" + hasLongNumber + "), bool_or(NOT starts_with(json, '{')), "
                        + repeatsKey + " FROM (SELECT *, json_keys(json) AS keys FROM (" + objects
                        + ")) GROUP BY 1, keys ORDER BY 1",
                row -> {
                    merge(row.getString(1), root);
                    return new Flags(row.getBoolean(2), row.getBoolean(3), row.getBoolean(4));
                });
    }

    private record Flags(boolean longNumber, boolean noObject, boolean repeatedKey) {}

    private static void merge(String structure, JsonStructure root) {
        // An empty object has no structure, and what is no object is refused.
        if (structure.startsWith("{")) {
            root.add(Json.read(structure, JsonNode.class));
            Survey.requireFewColumns(root.members().size());
        }
    }

    private Optional<DataflowException> refusal(
            Rows rows, List<InputFile> files, String condition, String value, UnaryOperator<String> complaint) {
        return rows.firstRow(files, run -> objects(rows, run), condition, value, complaint);
    }
}
