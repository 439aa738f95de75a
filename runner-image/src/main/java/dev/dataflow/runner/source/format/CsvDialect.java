package dev.dataflow.runner.source.format;

/**
 * How a CSV file is written, and where its table starts.
 *
 * @param lineEnd empty where DuckDB finds it. It takes the first that it sees, even inside quotes.
 * @param padded whether a space follows each delimiter, and is no part of the value
 * @param skip the number of rows above the table, in DuckDB's count: an empty line is one, and quotes join lines
 * @param misleadingMark whether a byte order mark stands before a quote that matters. DuckDB overlooks that quote in
 *     a row that it skips, and then loses rows or makes some up, so it gets a copy without the mark.
 */
public record CsvDialect(
        String delimiter, String quote, String lineEnd, boolean padded, int skip, boolean misleadingMark) {}
