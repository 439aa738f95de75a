package dev.dataflow.runner.source.format;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.spec.Read;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.format.CsvHead.Table;
import dev.dataflow.runner.source.row.Cells;
import dev.dataflow.runner.source.row.Row;
import dev.dataflow.runner.source.type.Names;
import dev.dataflow.runner.source.type.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the table in each CSV file, and matches their columns by name. */
final class CsvSurvey {
    private static final Pattern LIKE_DATA = Pattern.compile("-?\\d+([.,]\\d+)?|\\d{4}-\\d\\d-\\d\\d([T ]\\d.*)?");
    private static final String UNNAMED = "column";

    private final CsvOptions options;
    private final Shape.Struct declared;
    private final Input input;

    CsvSurvey(CsvOptions options, Shape.Struct declared, Input input) {
        this.options = options;
        this.declared = declared;
        this.input = input;
    }

    Survey of(List<InputFile> files) {
        Map<CsvLayout, Integer> written = new LinkedHashMap<>();
        List<InputFile> tables = new ArrayList<>();
        for (InputFile file : files) {
            layout(file)
                    .map(layout -> written.computeIfAbsent(layout, added -> written.size()))
                    .ifPresent(layout -> tables.add(input.folder().divided(file).withLayout(layout)));
        }
        if (tables.isEmpty() && declared.members().isEmpty()) {
            throw input.folder()
                    .badData(
                            files.get(0),
                            "line 1",
                            "the file is empty, so its columns are unknown; set schema to read it as no rows");
        }
        Names names =
                new Names(written.keySet().stream().map(CsvLayout::columns).toList());
        List<CsvLayout> layouts = written.keySet().stream()
                .map(layout -> new CsvLayout(layout.grid(), names.resolve(layout.columns())))
                .toList();
        return new Survey(tables, List.copyOf(layouts), new CsvTypes(options, declared, input, layouts).of(tables));
    }

    /** A file's layout with the names of its own header, unless it has no row. */
    Optional<CsvLayout> layout(InputFile file) {
        return new CsvHead(options, input, file).table().map(table -> layout(file, table));
    }

    private CsvLayout layout(InputFile file, Table table) {
        Survey.requireFewColumns(table.width());
        Read read = options.read();
        // Spreadsheets save an empty row as bare delimiters, and people add units and totals. Sinks, ours and
        // Spark's, write only data.
        boolean isPart = file.isPart();
        List<String> names = options.header() ? header(file, table) : numbered(table.width());
        long linesAbove =
                options.header() ? table.top().lastLine() : table.top().line() - 1;
        if (Boolean.TRUE.equals(read.unitsRow())) {
            for (Row units : table.body().stream().limit(1).toList()) {
                requireSound(file, units);
                linesAbove = units.lastLine();
            }
        } else if (read.unitsRow() == null && options.header() && !isPart) {
            refuseUnits(file, table, names);
        }
        CsvGrid grid = new CsvGrid(
                table.syntax(),
                table.width(),
                linesAbove,
                table.padded(),
                options.nullValue(),
                read.nullValue() == null && !isPart,
                (isPart && read.totalsRow() == null) ? Boolean.FALSE : read.totalsRow());
        return new CsvLayout(grid, names);
    }

    private void refuseUnits(InputFile file, Table table, List<String> names) {
        IntPredicate isOpen = column ->
                column < names.size() && declared.find(names.get(column)).isEmpty();
        if (CsvMargins.startsWithUnits(table.body(), isOpen, options.nullValue())) {
            throw refused(
                    file,
                    table.body().get(0),
                    "the row under the header looks like units; set unitsRow to true to leave it out, or to false if it is data");
        }
    }

    private List<String> numbered(int width) {
        List<String> numbered =
                IntStream.range(0, width).mapToObj(index -> UNNAMED + index).toList();
        List<String> listed =
                declared.members().stream().map(Shape.Member::name).toList();
        return listed.size() == width && listed.stream().noneMatch(numbered::contains) ? listed : numbered;
    }

    private List<String> header(InputFile file, Table table) {
        Row top = table.top();
        requireSound(file, top);
        List<String> names = IntStream.range(0, table.width())
                .mapToObj(index -> top.cell(index).isBlank()
                        ? UNNAMED + index
                        : top.cell(index).strip())
                .toList();
        if (options.read().header() == null && LIKE_DATA.matcher(names.get(0)).matches()) {
            throw refused(
                    file,
                    top,
                    "the header starts with '" + names.get(0)
                            + "', which looks like data; set header to false, or to true if it is a name");
        }
        return names;
    }

    private void requireSound(InputFile file, Row row) {
        String flaw = Cells.flaw(row, input.folder());
        if (flaw != null) {
            throw refused(file, row, flaw);
        }
    }

    private DataflowException refused(InputFile file, Row row, String why) {
        return input.folder().badData(file, "line " + row.line(), why);
    }
}
