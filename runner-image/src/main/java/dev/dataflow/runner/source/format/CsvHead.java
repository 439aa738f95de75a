package dev.dataflow.runner.source.format;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.row.Row;
import dev.dataflow.runner.source.row.Syntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the delimiter and the header of a CSV file from its first lines. Where they leave a doubt, it asks. */
final class CsvHead {
    private static final int LINES = 50;
    /** More than these are likelier a table of one column, whose rows must not be dropped. */
    private static final int TITLE_ROWS = 3;

    /** The line by which a file tells Excel its delimiter. */
    private static final Pattern SEPARATOR_HINT = Pattern.compile("sep=(.)[\r\n]");

    private static final Pattern NUL_IN_FIRST_LINE = Pattern.compile("[^\r\n\0]*+\0");

    private final CsvOptions options;
    private final Folder folder;
    private final InputFile file;
    private final CsvSample sample;

    /**
     * The table of a file.
     *
     * @param top its first row, which is the header if it has one
     * @param body some rows below that
     */
    record Table(Syntax syntax, boolean padded, int width, Row top, List<Row> body) {}

    /** The rows from the header on, under one delimiter. */
    private record Attempt(Syntax syntax, List<Row> rows) {
        Row top() {
            return rows.get(0);
        }

        Stream<Row> body() {
            return rows.stream().skip(1).filter(row -> !row.isBlank() && row.flaw() != Row.Flaw.OPEN_QUOTE);
        }

        Predicate<Row> fits() {
            int least = Math.max(2, top().filled());
            return row -> row.width() >= least && row.filled() <= top().width();
        }

        boolean isTable() {
            return top().width() > 1 && body().allMatch(fits());
        }

        boolean isMostlyTable() {
            return top().width() > 1 && 2 * body().filter(fits()).count() >= body().count();
        }
    }

    CsvHead(CsvOptions options, Input input, InputFile file) {
        this.options = options;
        this.folder = input.folder();
        this.file = file;
        this.sample = new CsvSample(
                input, file, LINES + requireNonNullElse(options.read().skipLines(), 0));
    }

    /** The file's table, unless it has no row at all. */
    Optional<Table> table() {
        String head = sample.text();
        if (NUL_IN_FIRST_LINE.matcher(head).lookingAt()) {
            throw refused(1, "it holds NUL bytes, as UTF-16 does; set encoding, such as UTF-16LE");
        }
        Matcher hint = SEPARATOR_HINT.matcher(head);
        boolean hasHint = hint.lookingAt();
        List<String> delimiters =
                hasHint && options.read().delimiter() == null ? List.of(hint.group(1)) : options.delimiters(file, head);
        List<Attempt> attempts = new ArrayList<>();
        for (String delimiter : delimiters) {
            if (attempts.isEmpty() || head.contains(delimiter)) {
                attempt(options.syntax(delimiter), hasHint ? 1 : 0).ifPresent(attempts::add);
            }
        }
        if (attempts.isEmpty()) {
            return Optional.empty();
        }
        Attempt chosen = attempts.size() == 1 ? attempts.get(0) : choose(attempts);
        List<Row> body = chosen.body().toList();
        List<Row> sound = body.stream()
                .filter(chosen.fits().and(row -> row.flaw() == Row.Flaw.NONE))
                .toList();
        int width = options.header() ? namedWidth(chosen.top(), sound) : usualWidth(chosen.top(), body);
        return Optional.of(new Table(chosen.syntax(), isPadded(chosen.top(), sound), width, chosen.top(), body));
    }

    private Attempt choose(List<Attempt> attempts) {
        List<Attempt> whole = attempts.stream().filter(Attempt::isTable).toList();
        List<Attempt> possible = whole.isEmpty()
                ? attempts.stream().filter(Attempt::isMostlyTable).toList()
                : whole;
        // Under the wrong delimiter, quotes end up in the middle of fields.
        List<Attempt> clean = possible.stream()
                .filter(table -> table.rows().stream().noneMatch(this::hasStrayQuote))
                .toList();
        List<Attempt> tables = clean.isEmpty() ? possible : clean;
        if (tables.size() > 1) {
            throw refused(
                    tables.get(0).top().line(),
                    "the fields could be separated by '"
                            + tables.get(0).syntax().delimiter() + "' or by '"
                            + tables.get(1).syntax().delimiter() + "'; set delimiter");
        }
        // With no table, the likeliest delimiter lets the reader name the row that is off.
        return tables.stream()
                .findFirst()
                .or(() -> attempts.stream()
                        .filter(attempt ->
                                attempt.top().width() > 1 && attempt.body().anyMatch(row -> row.width() > 1))
                        .findFirst())
                .orElse(attempts.get(0));
    }

    private boolean hasStrayQuote(Row row) {
        return row.flaw() == Row.Flaw.TEXT_AFTER_QUOTE
                || IntStream.range(0, row.width())
                        .anyMatch(
                                field -> !row.isQuoted(field) && row.cell(field).contains(options.quote()));
    }

    private boolean isPadded(Row top, List<Row> body) {
        return options.header()
                && IntStream.range(1, top.width()).anyMatch(top::startsWithSpace)
                && Stream.concat(Stream.of(top), body.stream())
                        .allMatch(row -> IntStream.range(1, row.width())
                                .allMatch(field -> row.startsWithSpace(field)
                                        || row.isQuoted(field)
                                        || row.cell(field).isEmpty()));
    }

    private Optional<Attempt> attempt(Syntax syntax, int hintRows) {
        List<Row> rows = sample.rows(syntax);
        Integer skipLines = options.read().skipLines();
        int skip = skipLines == null ? hintRows : rowsWithin(rows, skipLines);
        while (skip < rows.size() && isEmpty(rows.get(skip))) {
            skip++;
        }
        if (skip >= rows.size()) {
            return Optional.empty();
        }
        Attempt plain = new Attempt(syntax, rows.subList(skip, rows.size()));
        return Optional.of(
                skipLines == null && options.header() && !file.isPart()
                        ? belowTitle(plain).orElse(plain)
                        : plain);
    }

    private boolean isEmpty(Row row) {
        return row.flaw() == Row.Flaw.NONE && (options.header() ? row.filled() == 0 : row.isBlank());
    }

    /** A title is a few rows of one field and then an empty row, above a table that has a header and data. */
    private Optional<Attempt> belowTitle(Attempt plain) {
        List<Row> rows = plain.rows();
        int title = (int) rows.stream()
                .takeWhile(row -> row.filled() <= 1 && row.hasCertainEnd())
                .count();
        if (title == 0
                || rows.stream().limit(title).filter(row -> row.filled() > 0).count() > TITLE_ROWS
                || title == rows.size()
                || rows.get(title - 1).filled() > 0) {
            return Optional.empty();
        }
        return Optional.of(new Attempt(plain.syntax(), rows.subList(title, rows.size())))
                .filter(below -> below.isMostlyTable() && below.body().findAny().isPresent());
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

    /** That of most rows, since the first may be the broken one; the first row's if no other is more common. */
    private static int usualWidth(Row top, List<Row> body) {
        return Collections.max(
                        Stream.concat(Stream.of(top), body.stream())
                                .collect(groupingBy(Row::width, LinkedHashMap::new, counting()))
                                .entrySet(),
                        Map.Entry.comparingByValue())
                .getKey();
    }

    /** Columns at the end with neither name nor values are left by a delimiter that ends each row. */
    private int namedWidth(Row top, List<Row> body) {
        int width = top.filled();
        // The first column of an exported data frame has no name.
        for (int index = 1; index < top.width(); index++) {
            int column = index;
            if (top.cell(column).isBlank()
                    && body.stream()
                            .anyMatch(row ->
                                    column < row.width() && !row.cell(column).isBlank())) {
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

    private DataflowException refused(long line, String why) {
        return folder.badData(file, "line " + line, why);
    }
}
