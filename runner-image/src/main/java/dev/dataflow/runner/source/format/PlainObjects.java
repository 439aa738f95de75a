package dev.dataflow.runner.source.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.runner.source.type.Field;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/**
 * Recognises JSON objects as programs usually write them, which DuckDB's own conversion reads without loss: no known key
 * stands twice or in another letter case, and each wanted value is spelt plainly for its type. It only ever errs towards
 * no, and leaves it to DuckDB to refuse what is not JSON. Checking the same in SQL takes three times as long as reading.
 */
final class PlainObjects {
    private static final int NO = -1;
    private static final byte[] MOMENT = "\"0000-00-00T00:00:00.000000".getBytes(UTF_8);
    private static final int WHOLE_DIGITS = 18;

    /** A double holds any number with this many digits. */
    private static final int DOUBLE_DIGITS = 15;

    private final List<String> names;
    private final byte[][] keys;
    private final Kind[] kinds;
    private final boolean ignoresOthers;

    /** For each key, the last object that had it. */
    private final long[] seenIn;

    private long objects;
    private byte[] text = {};
    private int end;

    /** What the values of a key must be, unless they are null, and the type in which DuckDB then gives them. */
    enum Kind {
        WHOLE("BIGINT"),
        /** Whoever declares a double accepts the nearest one for a fraction. */
        ROUNDED("DOUBLE"),
        /** No fraction, which DuckDB would spell in its own way. It is converted, and checked, like any text. */
        TEXT("VARCHAR"),
        /** The same, or a fraction that comes back from a double. */
        NUMBER("VARCHAR"),
        BOOLEAN("BOOLEAN"),
        MOMENT("TIMESTAMP"),
        UNWANTED("");

        final String type;

        Kind(String type) {
            this.type = type;
        }

        static Kind of(Field field) {
            return switch (field.shape().sql()) {
                case "BIGINT", "INTEGER", "SMALLINT", "TINYINT" -> WHOLE;
                case "DOUBLE" -> field.sampled() ? NUMBER : ROUNDED;
                case "BOOLEAN" -> BOOLEAN;
                case "TIMESTAMP" -> field.spelling().dateFormats().isEmpty() ? MOMENT : TEXT;
                default -> field.shape().sql().startsWith("DECIMAL") ? NUMBER : TEXT;
            };
        }
    }

    /** Serves one thread. Takes all known keys. */
    PlainObjects(Map<String, Kind> known, boolean ignoresOthers) {
        this.names = List.copyOf(known.keySet());
        this.keys = names.stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
        this.kinds = names.stream().map(known::get).toArray(Kind[]::new);
        this.ignoresOthers = ignoresOthers;
        this.seenIn = new long[keys.length];
    }

    /** Whether whole lines hold nothing but plain objects. */
    boolean holds(ByteBuffer lines) {
        text = lines.array();
        end = lines.arrayOffset() + lines.limit();
        int at = afterSpace(lines.arrayOffset());
        while (at != NO && at < end) {
            at = afterObject(at);
            at = at == NO ? NO : afterSpace(at);
        }
        return at != NO;
    }

    private int afterObject(int start) {
        if (text[start] != '{') {
            return NO;
        }
        objects++;
        int key = NO;
        int at = start;
        do {
            int name = afterSpace(at + 1);
            int afterName = afterString(name);
            if (afterName == NO) {
                return NO;
            }
            // Keys mostly come in the same order.
            key = find(name + 1, afterName - 1, key + 1);
            if (key == NO ? !isIgnored(name + 1, afterName - 1) : seenIn[key] == objects) {
                return NO;
            }
            at = afterSpace(afterName);
            at = letter(at) == ':' ? afterValue(afterSpace(at + 1), key == NO ? Kind.UNWANTED : kinds[key]) : NO;
            if (at == NO) {
                return NO;
            }
            if (key != NO) {
                seenIn[key] = objects;
            }
            at = afterSpace(at);
        } while (letter(at) == ',');
        return letter(at) == '}' ? at + 1 : NO;
    }

    private int find(int from, int to, int likeliest) {
        for (int tried = 0, key = likeliest; tried < keys.length; tried++, key++) {
            key = key == keys.length ? 0 : key;
            byte[] known = keys[key];
            int same = 0;
            while (known.length == to - from && same < known.length && known[same] == text[from + same]) {
                same++;
            }
            if (same == to - from && same == known.length) {
                return key;
            }
        }
        return NO;
    }

    private boolean isIgnored(int from, int to) {
        boolean mayBeKnown = false;
        for (int at = from; at < to; at++) {
            mayBeKnown |= text[at] < 0 || text[at] == '\\';
        }
        for (byte[] known : keys) {
            mayBeKnown |= known.length == to - from && (from == to || (known[0] | ' ') == (text[from] | ' '));
        }
        if (!ignoresOthers || !mayBeKnown) {
            return ignoresOthers;
        }
        String name = new String(text, from, to - from, UTF_8);
        return name.indexOf('\\') < 0 && names.stream().noneMatch(name::equalsIgnoreCase);
    }

    private int afterValue(int start, Kind kind) {
        int first = letter(start);
        if (first == '"') {
            int after = kind == Kind.MOMENT ? afterMoment(start) : afterString(start);
            return kind == Kind.WHOLE || kind == Kind.ROUNDED || kind == Kind.BOOLEAN ? NO : after;
        }
        if (first == '{' || first == '[') {
            return kind == Kind.UNWANTED ? afterNested(start) : NO;
        }
        if (first == 'n' || first == 't' || first == 'f') {
            boolean fits = first == 'n' || kind == Kind.BOOLEAN || kind == Kind.TEXT || kind == Kind.UNWANTED;
            return fits ? start + (first == 'f' ? 5 : 4) : NO;
        }
        return afterNumber(start, kind);
    }

    /** An exponent is left unread, and so ends the object too soon. */
    private int afterNumber(int start, Kind kind) {
        int digits = letter(start) == '-' ? start + 1 : start;
        int point = afterDigits(digits);
        int after = letter(point) == '.' ? afterDigits(point + 1) : point;
        boolean fits = switch (kind) {
            case WHOLE -> after == point && point - digits <= WHOLE_DIGITS;
            // As a whole number, -0 would lose its sign.
            case ROUNDED ->
                point - digits <= DOUBLE_DIGITS
                        && after - point <= DOUBLE_DIGITS * 2
                        && (after > point || letter(digits) != '0' || digits == start);
            case TEXT -> after == point;
            case NUMBER -> after == point || after - digits <= DOUBLE_DIGITS;
            case UNWANTED -> true;
            case BOOLEAN, MOMENT -> false;
        };
        return fits && point > digits ? after : NO;
    }

    private int afterDigits(int start) {
        int at = start;
        while (at < end && text[at] >= '0' && text[at] <= '9') {
            at++;
        }
        return at;
    }

    /** A time to the second or to at most the microsecond, with no offset but perhaps a Z. */
    private int afterMoment(int start) {
        int at = start + 1;
        for (int most = Math.min(end, start + MOMENT.length); at < most; at++) {
            byte wanted = MOMENT[at - start];
            byte found = text[at];
            if (wanted == '0' ? found < '0' || found > '9' : found != wanted && !(wanted == 'T' && found == ' ')) {
                break;
            }
        }
        int closing = letter(at) == 'Z' ? at + 1 : at;
        return at - start >= "\"0000-00-00T00:00:00".length() && letter(closing) == '"' ? closing + 1 : NO;
    }

    private int afterString(int start) {
        if (letter(start) != '"') {
            return NO;
        }
        byte[] bytes = text;
        for (int at = start + 1; at < end; at++) {
            if (bytes[at] == '"') {
                return at + 1;
            }
            if (bytes[at] == '\\') {
                at++;
            }
        }
        return NO;
    }

    private int afterNested(int start) {
        int depth = 0;
        int at = start;
        do {
            int letter = letter(at);
            depth += letter == '{' || letter == '[' ? 1 : letter == '}' || letter == ']' ? -1 : 0;
            at = letter == '"' ? afterString(at) : at + 1;
        } while (depth > 0 && at != NO && at < end);
        return depth == 0 ? at : NO;
    }

    private int afterSpace(int start) {
        int at = start;
        // DuckDB's own reader does not end a line at a lone carriage return.
        while (at < end && text[at] <= ' ' && text[at] >= 0 && (text[at] != '\r' || letter(at + 1) == '\n')) {
            at++;
        }
        return at;
    }

    private int letter(int at) {
        return at < end ? text[at] : NO;
    }
}
