package dev.dataflow.runner.source.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Blocks;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.format.CsvOutline.Row;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Shape;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * CSV files with one dialect and header. Every field is read as text, and DuckDB guesses nothing.
 *
 * @param nullValue empty if only an empty field is NULL
 * @param skip the number of rows above the table, in DuckDB's count: an empty line is one, and quotes join lines
 */
public record CsvLayout(
        String delimiter, String quote, String nullValue, int skip, boolean header, List<String> columns)
        implements Layout {
    private static final Pattern ERROR_ROW = Pattern.compile("CSV Error on Line: (\\d+)");

    @Override
    public Optional<String> stored(String column) {
        return Optional.of(Shape.Leaf.TEXT.type()).filter(type -> columns.contains(column));
    }

    @Override
    public Relation relation(Input input, List<Slice> run, List<Field> fields) {
        String types = IntStream.range(0, columns.size())
                .mapToObj(index -> "f" + index + ": 'VARCHAR'")
                .collect(joining(", ", "{", "}"));
        String options = String.join(
                ", ",
                "auto_detect = false, strict_mode = true, allow_quoted_nulls = false",
                "columns = " + types,
                "delim = " + Sql.text(delimiter),
                "quote = " + Sql.text(quote),
                "escape = " + Sql.text(quote),
                "nullstr = " + Sql.texts(Stream.of("", nullValue).distinct().toList()),
                "skip = " + skip,
                "header = " + header,
                "max_line_size = " + Blocks.MAX_LINE_BYTES,
                "buffer_size = " + 2 * Blocks.MAX_LINE_BYTES);
        return new Relation(
                "read_csv(" + input.arguments(run) + ", " + options + ")",
                fields.stream()
                        .map(field -> "f" + columns.indexOf(field.name()))
                        .toList());
    }

    @Override
    public String place(Folder folder, InputFile file, long row) {
        // An empty line is a NULL in a table of one column, and nothing in any other.
        return find(
                        folder,
                        file,
                        skip + (header ? 1 : 0),
                        row,
                        found -> columns.size() == 1 || !found.text().isEmpty())
                .map(found -> "line " + found.line())
                .orElse("row " + row);
    }

    @Override
    public DataflowException blame(Folder folder, InputFile file, QueryException error) {
        folder.requireText(file);
        String reason = String.valueOf(error.getMessage());
        Matcher number = ERROR_ROW.matcher(reason);
        Optional<Row> row =
                number.find() ? find(folder, file, 0, Long.parseLong(number.group(1)), any -> true) : Optional.empty();
        if (row.isPresent()) {
            return folder.badData(file, "line " + row.get().line(), complaint(row.get()));
        }
        long line = folder.read(file, CsvLayout::firstOtherLineEnd);
        return line > 0
                ? folder.badData(
                        file,
                        "line " + line,
                        "it ends differently from line 1; save the file with either CRLF or LF throughout")
                : folder.badData(file, "as CSV", reason.lines().findFirst().orElse(""));
    }

    private String complaint(Row row) {
        if (row.open()) {
            return "a quote opens and is never closed; correct the row, or set quote (empty for none)";
        }
        if (row.text().getBytes(UTF_8).length >= Blocks.MAX_LINE_BYTES) {
            return "the row is longer than " + (Blocks.MAX_LINE_BYTES >> 20) + " MiB";
        }
        if (row.width() == columns.size()) {
            return "text follows a closing quote; double each quote within a field, or set quote (empty for none)";
        }
        return "the row has " + row.width() + (row.width() == 1 ? " field" : " fields")
                + ", but the table's first row has " + columns.size()
                + "; correct the row, or set delimiter, or skipLines if other lines stand above the header";
    }

    /** The row with this number, from 1, among those that count after the first few. */
    private Optional<Row> find(Folder folder, InputFile file, int after, long number, Predicate<Row> counts) {
        return folder.read(file, text -> {
            CsvOutline outline = new CsvOutline(text, delimiter, quote);
            long seen = -after;
            for (Row row = outline.next(); row != null; row = outline.next()) {
                if ((seen < 0 || counts.test(row)) && ++seen == number) {
                    return Optional.of(row);
                }
            }
            return Optional.empty();
        });
    }

    /** The first line with a carriage return at its end where line 1 has none, or the reverse; 0 if there is none. */
    private static long firstOtherLineEnd(BufferedReader text) throws IOException {
        long line = 0;
        boolean firstHasReturn = false;
        for (int previous = 0, next = text.read(); next >= 0; previous = next, next = text.read()) {
            if (next == '\n' && ++line == 1) {
                firstHasReturn = previous == '\r';
            } else if (next == '\n' && firstHasReturn != (previous == '\r')) {
                return line;
            }
        }
        return 0;
    }
}
