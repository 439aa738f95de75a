package dev.dataflow.runner.source.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Blocks;
import dev.dataflow.runner.source.file.Compression;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.format.CsvOutline.Row;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Shape;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * CSV files with one dialect and header. Every field is read as text, and DuckDB guesses nothing.
 *
 * @param nullValue empty if only an empty field is NULL
 * @param skipsEmptyRows whether a row without any value is nothing, rather than a row of NULLs
 */
public record CsvLayout(
        CsvDialect dialect, String nullValue, boolean header, boolean skipsEmptyRows, List<String> columns)
        implements Layout {
    /** DuckDB gives a thread at least the longest row's bytes, and text may grow when it is decoded. */
    private static final int ONE_THREAD_BYTES = Blocks.MAX_LINE_BYTES / 4;

    private static final Pattern ERROR_ROW = Pattern.compile("CSV Error on Line: (\\d+)");

    @Override
    public Optional<String> stored(String column) {
        return Optional.of(Shape.Leaf.TEXT.type()).filter(type -> columns.contains(column));
    }

    @Override
    public Relation relation(Input input, List<Slice> run, List<Field> fields) {
        boolean parallel = run.stream().noneMatch(slice -> mayMisleadThreads(input, slice.file()));
        String filled = IntStream.range(0, columns.size())
                .mapToObj(index -> "f" + index)
                .collect(joining(", ", " WHERE coalesce(", ") IS NOT NULL"));
        return new Relation(
                reader(input, run, parallel) + (skipsEmptyRows ? filled : ""),
                fields.stream()
                        .map(field -> value(columns.indexOf(field.name())))
                        .toList());
    }

    /**
     * A thread that starts in the middle of a file guesses where the next row starts, and guesses wrong where quoted
     * lines look like rows. Looking for those is not worth it in a compressed file, which one thread has to expand.
     */
    private boolean mayMisleadThreads(Input input, InputFile file) {
        return !dialect.quote().isEmpty()
                && (file.compression() != Compression.NONE
                        || (file.size() > ONE_THREAD_BYTES
                                && input.hasLineWithOdd(dialect.quote().charAt(0), file)));
    }

    /** A call of {@code read_csv}, whose columns are named by position. */
    String reader(Input input, List<Slice> run, boolean parallel) {
        String types = IntStream.range(0, columns.size())
                .mapToObj(index -> "f" + index + ": 'VARCHAR'")
                .collect(joining(", ", "{", "}"));
        String lineEnd = dialect.lineEnd().replace("\r", "\\r").replace("\n", "\\n");
        String options = String.join(
                ", ",
                // Strict mode is the default. Naming it too makes DuckDB lose rows under new_line = '\r\n'.
                "auto_detect = false, allow_quoted_nulls = false",
                "parallel = " + parallel,
                "columns = " + types,
                "delim = " + Sql.text(dialect.delimiter()),
                "quote = " + Sql.text(dialect.quote()),
                "escape = " + Sql.text(dialect.quote()),
                "nullstr = " + Sql.texts(nullTexts()),
                "skip = " + dialect.skip(),
                "header = " + header + (dialect.lineEnd().isEmpty() ? "" : ", new_line = " + Sql.text(lineEnd)),
                "max_line_size = " + Blocks.MAX_LINE_BYTES,
                "buffer_size = " + 2 * Blocks.MAX_LINE_BYTES);
        return "read_csv(" + input.arguments(run, dialect.misleadingMark()) + ", " + options + ")";
    }

    private List<String> nullTexts() {
        return Stream.of("", nullValue)
                .flatMap(text -> dialect.padded() ? Stream.of(text, " " + text) : Stream.of(text))
                .distinct()
                .toList();
    }

    private String value(int index) {
        return dialect.padded() && index > 0 ? "regexp_replace(f" + index + ", '^ ', '')" : "f" + index;
    }

    @Override
    public String place(Folder folder, InputFile file, long row) {
        // Unless it is skipped, an empty line is a NULL in a table of one column.
        return find(
                        folder,
                        file,
                        dialect.skip() + (header ? 1 : 0),
                        row,
                        found -> skipsEmptyRows
                                ? !found.text().replace(dialect.delimiter(), "").isEmpty()
                                : columns.size() == 1 || !found.text().isEmpty())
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
        long line = folder.read(file, text -> folder.read(file, again -> firstOtherLineEnd(text, new LineEnds(again))));
        return line > 0
                ? folder.badData(
                        file,
                        "line " + line,
                        "it ends differently from the first row; save the file with either CRLF or LF throughout")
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
            CsvOutline outline = new CsvOutline(text, dialect.delimiter(), dialect.quote());
            long seen = -after;
            for (Row row = outline.next(); row != null; row = outline.next()) {
                if ((seen < 0 || counts.test(row)) && ++seen == number) {
                    return Optional.of(row);
                }
            }
            return Optional.empty();
        });
    }

    /** The first line that ends a row in another way than the first row ends; 0 if there is none. */
    private long firstOtherLineEnd(BufferedReader text, LineEnds ends) throws IOException {
        CsvOutline outline = new CsvOutline(text, dialect.delimiter(), dialect.quote());
        Set<String> seen = new HashSet<>();
        for (Row row = outline.next(); row != null; row = outline.next()) {
            String end = ends.of(row.lastLine());
            if (!end.isEmpty() && seen.add(end) && seen.size() > 1) {
                return row.lastLine();
            }
        }
        return 0;
    }
}
