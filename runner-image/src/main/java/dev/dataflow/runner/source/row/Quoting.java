package dev.dataflow.runner.source.row;

/**
 * The bytes that quote a field. Inside the quotes, the escape makes a quote or a second escape stand for itself, and
 * before anything else it is text. It never takes in a line end, so a line starts either a row or plainly inside quotes,
 * which {@link RowStarts} relies on.
 */
record Quoting(int quote, int escape) {
    static final int NO_BYTE = 256;

    static Quoting of(Syntax syntax) {
        return syntax.quote().isEmpty()
                ? new Quoting(NO_BYTE, NO_BYTE)
                : new Quoting(syntax.quote().charAt(0), syntax.escape().charAt(0));
    }

    /** Whether the byte here only says that the next stands for itself. */
    boolean escapes(byte[] bytes, int at, int end) {
        return bytes[at] == escape && at + 1 < end && (bytes[at + 1] == quote || bytes[at + 1] == escape);
    }
}
