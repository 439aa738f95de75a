package dev.dataflow.runner.source.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.dataflow.runner.source.file.Blocks;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.InputFile;

/** Finds lines in JSON files, for messages: DuckDB counts only values, and takes an array that is cut short. */
final class JsonPlaces {
    static final String REMEDY = "; a JSON file holds one object a line, or one array of objects";

    /** As lenient as DuckDB's parser. */
    private static final JsonFactory PARSERS = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Blocks.MAX_LINE_BYTES)
                    .build())
            .build();

    private JsonPlaces() {}

    static void requireWellFormed(Folder folder, InputFile file, boolean array) {
        lineOf(folder, file, array, Long.MAX_VALUE);
    }

    /** The line on which a row, counted from 1, starts. Fails on wrong syntax before it. */
    static long lineOf(Folder folder, InputFile file, boolean array, long row) {
        return folder.read(file, text -> {
            long line = 1;
            try (JsonParser parser = PARSERS.createParser(text)) {
                JsonToken token = array && parser.nextToken() == null ? null : parser.nextToken();
                for (long seen = 1; token != null && token != JsonToken.END_ARRAY; seen++) {
                    line = parser.currentTokenLocation().getLineNr();
                    if (seen == row) {
                        return line;
                    }
                    token = parser.skipChildren().nextToken();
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
