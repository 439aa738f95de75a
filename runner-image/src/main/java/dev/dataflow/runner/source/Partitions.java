package dev.dataflow.runner.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.format.Survey;
import dev.dataflow.runner.source.type.Candidates;
import dev.dataflow.runner.source.type.Conversion;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Inference;
import dev.dataflow.runner.source.type.Names;
import dev.dataflow.runner.source.type.Shape;
import dev.dataflow.runner.volume.DataPaths;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns that {@code key=value} folders stand for. Values are not stored: a file's name holds them. */
final class Partitions {
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})+");

    private Partitions() {}

    private record Level(String key, @Nullable String value) {}

    /** A field for each key that is not also a column of the files. */
    static List<Field> fields(List<InputFile> files, Survey survey, Shape.Struct declared, Input input) {
        Map<String, String> keys = new LinkedHashMap<>();
        for (InputFile file : files) {
            Set<String> seen = new HashSet<>();
            for (Level level : levels(file)) {
                if (!seen.add(Names.fold(level.key()))) {
                    throw input.folder()
                            .badData(
                                    file,
                                    "in its path",
                                    "two folders have the key " + level.key() + "; rename one, or start path below it");
                }
                keys.putIfAbsent(Names.fold(level.key()), level.key());
            }
        }
        for (Field field : survey.fields()) {
            if (keys.remove(Names.fold(field.name())) != null) {
                requireOneOrigin(field.name(), survey, input.folder());
            }
        }
        return keys.values().stream()
                .map(key -> field(key, files, declared, input))
                .toList();
    }

    /** Those of a stream's columns that a file's folders give, once their values are known to fit. */
    static List<Field> among(List<Field> columns, boolean ignoresOthers, InputFile file, Input input) {
        Shape.Struct known = new Shape.Struct(columns.stream()
                .map(column -> new Shape.Member(column.name(), column.shape()))
                .toList());
        List<Field> given = new ArrayList<>();
        for (Field key : fields(List.of(file), new Survey(List.of(), List.of(), List.of()), known, input)) {
            Optional<Field> column = columns.stream()
                    .filter(other -> Names.same(other.name(), key.name()))
                    .findFirst();
            if (column.isEmpty() && !ignoresOthers) {
                throw input.folder()
                        .badData(
                                file,
                                "in its path",
                                "the key " + key.name() + " is not among the stream's columns; add it to schema");
            }
            column.ifPresent(found -> given.add(Field.declared(found.name(), found.shape())));
        }
        return given;
    }

    /** Some writers keep the column in the files too. It is then read from there, so no file may lack it. */
    private static void requireOneOrigin(String column, Survey survey, Folder folder) {
        for (InputFile file : survey.files()) {
            if (value(file, column) != null
                    && survey.layouts().get(file.layout()).stored(column).isEmpty()) {
                throw folder.badData(
                        file,
                        "column " + column,
                        "it is only a folder's key here, but a column of other files; read them in separate steps");
            }
        }
    }

    private static Field field(String key, List<InputFile> files, Shape.Struct declared, Input input) {
        String value = Inference.column(0);
        String values = "SELECT unnest("
                + PerFile.list(files.stream().map(file -> literal(file, key)).distinct()) + ") AS " + value;
        Optional<Shape> chosen = declared.find(key);
        if (chosen.isEmpty()) {
            Field inferred = Inference.infer(input.database(), values, List.of(Candidates.STANDARD))
                    .get(0)
                    .best()
                    .field(key);
            // As numbers, the folders of versions 1.1 and 1.10 would be one.
            boolean respelt = inferred.shape().sql().matches("DOUBLE|DECIMAL.*")
                    && !input.database()
                            .strings("FROM (" + values + ") WHERE " + value + " <> "
                                    + Sql.cast(conversion(inferred).convert(value), "VARCHAR"))
                            .isEmpty();
            return respelt ? Field.inferred(key, Shape.Leaf.TEXT) : inferred;
        }
        Conversion conversion = conversion(Field.declared(key, chosen.get()));
        List<String> misfits = input.database()
                .strings("FROM (" + values + ") WHERE "
                        + conversion.misfit(value).orElse("false"));
        for (InputFile file : files) {
            if (!misfits.isEmpty() && misfits.get(0).equals(value(file, key))) {
                throw input.folder().badData(file, "in its path", conversion.complaint(misfits.get(0)));
            }
        }
        return conversion.field();
    }

    /** An expression for a field's value in a row from the file that {@code file_index} picks among these. */
    static String expression(Field field, List<InputFile> files) {
        return PerFile.pick(
                files.stream().map(file -> literal(file, field.name())).toList(), conversion(field)::convert);
    }

    /** The files whose folders can meet a condition; all of them if it needs more than the folders. */
    static List<InputFile> matching(List<InputFile> files, List<Field> fields, String condition, Database database) {
        List<String> items = new ArrayList<>(List.of(Sql.as("file_index", "#file")));
        fields.forEach(field -> items.add(Sql.as(expression(field, files), field.name())));
        String folders = Sql.select(items, "range(" + files.size() + ") AS files(file_index)");
        try {
            return database.query(
                    "SELECT " + Sql.name("#file") + " FROM (" + folders + ") WHERE (" + condition + ") ORDER BY 1",
                    row -> files.get(row.getInt(1)));
        } catch (QueryException e) {
            // The step that holds the condition still applies it, and reports what is wrong with it.
            return files;
        }
    }

    private static Conversion conversion(Field field) {
        return new Conversion(field, Shape.Leaf.TEXT.type());
    }

    private static String literal(InputFile file, String key) {
        String value = value(file, key);
        return value == null ? "NULL" : Sql.text(value);
    }

    private static @Nullable String value(InputFile file, String key) {
        return levels(file).stream()
                .filter(level -> Names.same(level.key(), key))
                .findFirst()
                .map(Level::value)
                .orElse(null);
    }

    private static List<Level> levels(InputFile file) {
        String[] names = file.name().split("/", -1);
        List<Level> levels = new ArrayList<>();
        for (int index = 0; index < names.length - 1; index++) {
            String[] sides = names[index].split("=", 2);
            if (sides.length == 2 && !sides[0].isEmpty()) {
                levels.add(new Level(
                        decode(sides[0]), sides[1].equals(DataPaths.NULL_PARTITION) ? null : decode(sides[1])));
            }
        }
        return levels;
    }

    /** A percent sign that starts no UTF-8 escape is just that. */
    private static String decode(String name) {
        return ESCAPES.matcher(name).replaceAll(escapes -> {
            ByteBuffer bytes = ByteBuffer.wrap(HexFormat.of().withPrefix("%").parseHex(escapes.group()));
            try {
                return Matcher.quoteReplacement(UTF_8.newDecoder().decode(bytes).toString());
            } catch (CharacterCodingException e) {
                return escapes.group();
            }
        });
    }
}
