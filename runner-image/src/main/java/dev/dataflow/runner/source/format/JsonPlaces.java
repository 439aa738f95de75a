package dev.dataflow.runner.source.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.source.file.Blocks;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.InputFile;
import java.io.BufferedReader;
import java.io.IOException;

/** Finds lines in JSON files, for messages: DuckDB counts only values, and takes an array that is cut short. */
final class JsonPlaces {
    static final String REMEDY = "; a JSON file holds one object a line, or one array of objects";

    /** As lenient as DuckDB's parser. */
    static final JsonFactory PARSERS = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Blocks.MAX_LINE_BYTES)
                    .maxNameLength(Blocks.MAX_LINE_BYTES)
                    .maxNestingDepth(Blocks.MAX_LINE_BYTES)
                    .build())
            .build();

    private JsonPlaces() {}

    static void requireWellFormed(Folder folder, InputFile file, boolean array) {
        lineOf(folder, file, array, Long.MAX_VALUE);
    }

    /** DuckDB takes one inside a row, but not after an array's last row. */
    static void requireNoTrailingComma(Folder folder, InputFile file) {
        lineOf(
                PARSERS.rebuild().disable(JsonReadFeature.ALLOW_TRAILING_COMMA).build(),
                folder,
                file,
                true,
                Long.MAX_VALUE);
    }

    /** Whether the first line is one whole object. DuckDB then holds every line of the file to the same. */
    static boolean startsWithWholeLine(Folder folder, InputFile file) {
        return folder.skim(file, text -> {
            try (JsonParser parser = PARSERS.createParser(text)) {
                return parser.nextToken() == JsonToken.START_OBJECT
                        && parser.skipChildren().currentTokenLocation().getLineNr() == 1
                        && (parser.nextToken() == null
                                || parser.currentTokenLocation().getLineNr() > 1);
            } catch (JsonProcessingException e) {
                return false;
            }
        });
    }

    /** Refuses an array, and an object over several lines: after a broken row, nothing tells where the next starts. */
    static void requireLines(Folder folder, InputFile file) {
        // A brace alone on its line tells enough, even if the object turns out to be broken.
        boolean isIndented = folder.skim(
                file,
                text -> text.lines()
                        .map(String::strip)
                        .filter(line -> !line.isEmpty())
                        .limit(1)
                        .anyMatch("{"::equals));
        if (isIndented || folder.skim(file, JsonPlaces::startsAsDocument)) {
            throw new DataflowException(
                    FailureCode.INVALID_JOB,
                    "badRows needs one JSON object a line, but " + folder.show(file)
                            + " holds an array or indented objects; remove badRows");
        }
    }

    private static boolean startsAsDocument(BufferedReader text) throws IOException {
        try (JsonParser parser = PARSERS.createParser(text)) {
            JsonToken first = parser.nextToken();
            long line = parser.currentTokenLocation().getLineNr();
            JsonToken second = parser.nextToken();
            if (first != JsonToken.START_OBJECT) {
                return first == JsonToken.START_ARRAY
                        && (second == JsonToken.START_OBJECT || second == JsonToken.END_ARRAY);
            }
            while (!parser.getParsingContext().inRoot()) {
                parser.nextToken();
            }
            return parser.currentTokenLocation().getLineNr() > line;
        } catch (JsonProcessingException e) {
            return false;
        }
    }

    /** Passes over the value that has just started, and counts its levels, of which a scalar is one. */
    private static int depth(JsonParser parser) throws IOException {
        int deepest = 1;
        for (int open = parser.currentToken().isStructStart() ? 1 : 0; open > 0; ) {
            JsonToken token = parser.nextToken();
            deepest = token.isStructEnd() ? deepest : Math.max(deepest, open + 1);
            open += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        }
        return deepest;
    }

    /** The line on which a row, counted from 1, starts. Fails on wrong syntax before it. */
    static long lineOf(Folder folder, InputFile file, boolean array, long row) {
        return lineOf(PARSERS, folder, file, array, row);
    }

    private static long lineOf(JsonFactory parsers, Folder folder, InputFile file, boolean array, long row) {
        return folder.read(file, text -> {
            long line = 1;
            try (JsonParser parser = parsers.createParser(text)) {
                JsonToken token = array && parser.nextToken() == null ? null : parser.nextToken();
                for (long seen = 1; token != null && token != JsonToken.END_ARRAY; seen++) {
                    line = parser.currentTokenLocation().getLineNr();
                    if (seen == row) {
                        return line;
                    }
                    if (depth(parser) > JsonFaults.DEPTH) {
                        throw folder.badData(file, "line " + line, JsonFaults.TOO_DEEP);
                    }
                    token = parser.nextToken();
                }
                if (parser.nextToken() != null) {
                    throw folder.badData(
                            file,
                            "line " + parser.currentTokenLocation().getLineNr(),
                            "more follows the array" + REMEDY);
                }
                return line;
            } catch (JsonProcessingException e) {
                long stopped = e.getLocation() == null ? line : e.getLocation().getLineNr();
                String reason = e.getOriginalMessage()
                        .replaceFirst("(?s)( \\(start marker| \\(for |: maybe a |: enable `).*", "");
                String start = stopped == line ? "" : " (the last value before it starts on line " + line + ")";
                throw folder.badData(file, "line " + stopped, "this is not JSON" + start + ": " + reason + REMEDY);
            }
        });
    }
}
