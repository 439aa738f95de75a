package dev.dataflow.runner.source.format;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.format.CsvOutline.Row;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the delimiter and the header of a CSV file from its first lines. Where they leave a doubt, it asks. */
final class CsvHead {
    private static final int LINES = 50;
    private static final int TITLE_ROWS = 8;

    /** The line by which a file tells Excel its delimiter. */
    private static final Pattern SEPARATOR_HINT = Pattern.compile("sep=(.)\n");

    private final CsvOptions options;
    private final Folder folder;
    private final InputFile file;
    private final String head;

    /**
     * The table of a file.
     *
     * @param top the text of its first row, which decides the names of the columns
     * @param cells the outline of that row
     */
    record Table(CsvDialect dialect, int width, String top, List<String> cells, long line) {}

    /** The rows from the header on, under one delimiter. */
    private record Attempt(String delimiter, int skip, List<Row> rows) {
        Row top() {
            return rows.get(0);
        }

        Stream<Row> body() {
            return rows.stream().skip(1).filter(row -> !row.text().isEmpty() && !row.open());
        }

        boolean isTable() {
            return top().width() > 1
                    && body().allMatch(
                                    row -> row.width() >= Math.max(2, top().filled()) && row.filled() <= top().width());
        }
    }

    CsvHead(CsvOptions options, Folder folder, InputFile file) {
        this.options = options;
        this.folder = folder;
        this.file = file;
        int lines = LINES + requireNonNullElse(options.read().skipLines(), 0);
        this.head = folder.read(file, text -> {
            StringBuilder read = new StringBuilder();
            String line;
            // Empty lines do not count, or a file that starts with many would pass for an empty one.
            for (int count = 0;
                    count < lines && (line = text.readLine()) != null;
                    count += line.matches("[\\s,;|\"]*") ? 0 : 1) {
                read.append(line).append('\n');
            }
            return read.toString();
        });
    }

    /** The file's table, unless it has no row at all. */
    Optional<Table> table() {
        if (head.lines().limit(1).anyMatch(line -> line.indexOf(0) >= 0)) {
            throw refused(1, "it holds NUL bytes, as UTF-16 does; set encoding, such as UTF-16LE");
        }
        Matcher hint = SEPARATOR_HINT.matcher(head);
        boolean hasHint = hint.lookingAt();
        List<String> delimiters =
                hasHint && options.read().delimiter() == null ? List.of(hint.group(1)) : options.delimiters(file, head);
        List<Attempt> attempts = new ArrayList<>();
        for (String delimiter : delimiters) {
            if (attempts.isEmpty() || head.contains(delimiter)) {
                attempt(delimiter, hasHint ? 1 : 0).ifPresent(attempts::add);
            }
        }
        if (attempts.isEmpty()) {
            return Optional.empty();
        }
        Attempt chosen = choose(attempts);
        CsvDialect dialect = new CsvDialect(
                chosen.delimiter(),
                options.quote(),
                lineEnd(chosen.delimiter()),
                isPadded(chosen),
                chosen.skip(),
                hasMisleadingMark(chosen.delimiter()));
        return Optional.of(new Table(
                dialect,
                width(chosen),
                chosen.top().text(),
                chosen.top().cells(),
                chosen.top().line()));
    }

    private Attempt choose(List<Attempt> attempts) {
        List<Attempt> possible = attempts.stream().filter(Attempt::isTable).toList();
        // Under the wrong delimiter, quotes end up in the middle of fields.
        List<Attempt> clean = possible.stream()
                .filter(table -> table.rows().stream()
                        .flatMap(row -> row.cells().stream())
                        .noneMatch(this::hasStrayQuote))
                .toList();
        List<Attempt> tables = clean.isEmpty() ? possible : clean;
        if (tables.size() > 1) {
            throw refused(
                    tables.get(0).top().line(),
                    "the fields could be separated by '" + tables.get(0).delimiter() + "' or by '"
                            + tables.get(1).delimiter() + "'; set delimiter");
        }
        // With no clean table, the likeliest delimiter lets the reader name the row that is off.
        return tables.stream()
                .findFirst()
                .or(() -> attempts.stream()
                        .filter(attempt ->
                                attempt.top().width() > 1 && attempt.body().anyMatch(row -> row.width() > 1))
                        .findFirst())
                .orElse(attempts.get(0));
    }

    private boolean hasStrayQuote(String cell) {
        return cell.contains(options.quote())
                || (cell.contains(CsvOutline.QUOTED)
                        && !cell.replace(CsvOutline.QUOTED, "").isBlank());
    }

    private String lineEnd(String delimiter) {
        long last = rows(delimiter).get(0).lastLine();
        return last == 1 ? "" : folder.read(file, text -> new LineEnds(text).of(last));
    }

    private boolean isPadded(Attempt table) {
        return options.header()
                && Stream.concat(Stream.of(table.top()), table.body())
                        .flatMap(row -> row.cells().stream().skip(1))
                        .allMatch(cell -> cell.isEmpty() || cell.startsWith(" ") || cell.startsWith(CsvOutline.QUOTED))
                && table.top().cells().stream().skip(1).anyMatch(cell -> cell.startsWith(" "));
    }

    private boolean hasMisleadingMark(String delimiter) {
        String quote = options.quote();
        String first = head.split(Pattern.quote(delimiter) + "|\n", 2)[0].strip();
        boolean isPlain = first.length() > 1 && first.indexOf(quote, 1) == first.length() - 1;
        return !quote.isEmpty() && first.startsWith(quote) && !isPlain && folder.startsWithMark(file);
    }

    private Optional<Attempt> attempt(String delimiter, int hintRows) {
        List<Row> rows = rows(delimiter);
        Integer skipLines = options.read().skipLines();
        int skip = skipLines == null ? hintRows : rowsWithin(rows, skipLines);
        while (skip < rows.size()
                && (options.header()
                        ? rows.get(skip).filled() == 0
                        : rows.get(skip).text().isEmpty())) {
            skip++;
        }
        if (skip >= rows.size()) {
            return Optional.empty();
        }
        Attempt plain = new Attempt(delimiter, skip, rows.subList(skip, rows.size()));
        return Optional.of(
                skipLines == null && options.header() ? belowTitle(plain).orElse(plain) : plain);
    }

    /** A title is a few rows of one field and then an empty row, above a table that has a header and data. */
    private static Optional<Attempt> belowTitle(Attempt plain) {
        List<Row> rows = plain.rows();
        int title = (int) rows.stream().takeWhile(row -> row.filled() <= 1).count();
        if (title == 0
                || title > TITLE_ROWS
                || title == rows.size()
                || rows.get(title - 1).filled() > 0) {
            return Optional.empty();
        }
        return Optional.of(new Attempt(plain.delimiter(), plain.skip() + title, rows.subList(title, rows.size())))
                .filter(below -> below.isTable() && below.body().findAny().isPresent());
    }

    private int rowsWithin(List<Row> rows, int lines) {
        List<Row> skipped = rows.stream().takeWhile(row -> row.line() <= lines).toList();
        for (Row row : skipped) {
            if (row.lastLine() > lines) {
                throw refused(
                        row.line(),
                        "a quote opens here and does not close within skipLines; change skipLines or quote");
            }
        }
        return skipped.size();
    }

    /** Columns at the end with neither name nor values are left by a delimiter that ends each row. */
    private int width(Attempt table) {
        Row top = table.top();
        if (!options.header()) {
            return top.width();
        }
        int width = top.filled();
        // The first column of an exported data frame has no name.
        for (int index = 1; index < top.width(); index++) {
            int column = index;
            if (top.cells().get(column).isBlank()
                    && table.body()
                            .anyMatch(row -> column < row.width()
                                    && !row.cells().get(column).isBlank())) {
                if (options.read().header() == null) {
                    throw refused(
                            top.line(),
                            "column " + (column + 1)
                                    + " has values but no name; set skipLines if the header is further down,"
                                    + " or header: true if this is it");
                }
                width = Math.max(width, column + 1);
            }
        }
        return width;
    }

    private List<Row> rows(String delimiter) {
        CsvOutline outline = new CsvOutline(
                new BufferedReader(new StringReader(head), head.length() + 1), delimiter, options.quote());
        List<Row> rows = new ArrayList<>();
        try {
            for (Row row = outline.next(); row != null; row = outline.next()) {
                rows.add(row);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    private DataflowException refused(long line, String why) {
        return folder.badData(file, "line " + line, why);
    }
}
