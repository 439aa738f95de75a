package dev.dataflow.runner.source.format;

import dev.dataflow.runner.source.file.Blocks;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells where the rows of a CSV file start and how many fields they have, which DuckDB's reader does not reveal. It
 * yields no values.
 */
final class CsvOutline {
    /** Stands for a field in quotes that is not empty. */
    static final String QUOTED = "\0";

    private final BufferedReader text;
    private final String quote;
    private final Pattern delimiter;
    private final Pattern quoted;
    private long line;

    /**
     * A row; an empty line is one too.
     *
     * @param cells the fields, with a stand-in for what is in quotes
     * @param open whether the text ends inside its quotes
     */
    record Row(long line, String text, List<String> cells, boolean open) {
        long lastLine() {
            return line + text.chars().filter(letter -> letter == '\n').count();
        }

        int width() {
            return cells.size();
        }

        /** The width without the empty fields at the end. */
        int filled() {
            int filled = cells.size();
            while (filled > 0 && cells.get(filled - 1).isBlank()) {
                filled--;
            }
            return filled;
        }
    }

    CsvOutline(BufferedReader text, String delimiter, String quote) {
        this.text = text;
        this.quote = quote;
        this.delimiter = Pattern.compile(delimiter, Pattern.LITERAL);
        String mark = Pattern.quote(quote);
        this.quoted = Pattern.compile(
                quote.isEmpty()
                        ? "(?!)"
                        : "(?<=^|" + Pattern.quote(delimiter) + ") ?" + mark + "((?:[^" + mark + "]++|" + mark + mark
                                + ")*+)(" + mark + ")?");
    }

    @Nullable
    Row next() throws IOException {
        long first = line + 1;
        StringBuilder whole = new StringBuilder();
        StringBuilder outline = new StringBuilder();
        boolean open = false;
        do {
            String physical = text.readLine();
            if (physical == null) {
                break;
            }
            line++;
            whole.append(open ? "\n" : "").append(physical);
            open = appendOutline(open ? quote + physical : physical, outline);
        } while (open && whole.length() <= Blocks.MAX_LINE_BYTES);
        return line < first ? null : new Row(first, whole.toString(), List.of(delimiter.split(outline, -1)), open);
    }

    /** Returns whether the line ends inside quotes. */
    private boolean appendOutline(String physical, StringBuilder outline) {
        if (!physical.contains(quote)) {
            outline.append(physical);
            return false;
        }
        boolean open = false;
        Matcher field = quoted.matcher(physical);
        while (field.find()) {
            open = field.group(2) == null;
            field.appendReplacement(outline, field.group(1).isEmpty() ? "" : QUOTED);
        }
        field.appendTail(outline);
        return open;
    }
}
