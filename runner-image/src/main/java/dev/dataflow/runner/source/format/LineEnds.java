package dev.dataflow.runner.source.format;

import java.io.BufferedReader;
import java.io.IOException;

/** Tells how the lines of a text end, going forwards. */
final class LineEnds {
    private final BufferedReader text;
    private long line;

    LineEnds(BufferedReader text) {
        this.text = text;
    }

    /** The end of a later line than the last one asked for, counted from 1; empty if it has none. */
    String of(long wanted) throws IOException {
        for (int letter = text.read(); letter >= 0; letter = text.read()) {
            String end = letter == '\n' ? "\n" : letter == '\r' ? afterReturn() : "";
            if (!end.isEmpty() && ++line == wanted) {
                return end;
            }
        }
        return "";
    }

    private String afterReturn() throws IOException {
        text.mark(1);
        if (text.read() == '\n') {
            return "\r\n";
        }
        text.reset();
        return "\r";
    }
}
