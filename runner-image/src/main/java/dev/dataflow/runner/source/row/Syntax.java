package dev.dataflow.runner.source.row;

/**
 * What sets rows and fields apart. LF and CRLF end a row, and where there is a delimiter, so does a lone CR.
 *
 * @param delimiter empty if a row is one field
 * @param quote one ASCII character, or empty. It opens only at the start of a field, or after one space there.
 * @param escape one ASCII character that stands before a quote inside quotes; the quote itself where that is doubled
 */
public record Syntax(String delimiter, String quote, String escape) {
    public static final Syntax LINES = new Syntax("", "", "");

    /** Lines that may also end with a lone CR. */
    public static final Syntax ANY_LINES = new Syntax("\n", "", "");
}
