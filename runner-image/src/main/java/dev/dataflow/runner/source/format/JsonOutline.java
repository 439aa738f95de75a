package dev.dataflow.runner.source.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import java.io.IOException;
import java.io.InputStream;

/** How the objects stand in JSON text that may still be written. */
enum JsonOutline {
    /** Also text that is no JSON from its first value on, so that its line gets the blame. */
    LINES,
    INDENTED,
    ARRAY,
    UNFINISHED;

    private static final int BUFFER_BYTES = 8 << 10;

    /** Reads the first line of a file of lines, and all of any other. */
    static JsonOutline of(InputStream text) throws IOException {
        JsonOutline outline = LINES;
        // Only this parser tells text that is cut short from text that is wrong.
        try (JsonParser parser = JsonPlaces.PARSERS.createNonBlockingByteArrayParser()) {
            long firstLine = 0;
            while (true) {
                JsonToken token = parser.nextToken();
                if (token == JsonToken.NOT_AVAILABLE) {
                    byte[] bytes = text.readNBytes(BUFFER_BYTES);
                    if (bytes.length == 0) {
                        return parser.getParsingContext().inRoot() ? outline : UNFINISHED;
                    }
                    ((ByteArrayFeeder) parser.getNonBlockingInputFeeder()).feedInput(bytes, 0, bytes.length);
                } else if (firstLine == 0) {
                    firstLine = parser.currentLocation().getLineNr();
                    outline = token == JsonToken.START_ARRAY ? ARRAY : LINES;
                } else if (outline == LINES && parser.currentLocation().getLineNr() > firstLine) {
                    outline = INDENTED;
                }
                if (firstLine > 0
                        && outline == LINES
                        && parser.getParsingContext().inRoot()) {
                    return LINES;
                }
            }
        } catch (JsonProcessingException e) {
            return outline;
        }
    }

    static boolean isObject(byte[] line) {
        try (JsonParser parser = JsonPlaces.PARSERS.createParser(line)) {
            return parser.nextToken() == JsonToken.START_OBJECT
                    && parser.skipChildren().nextToken() == null;
        } catch (IOException e) {
            return false;
        }
    }
}
