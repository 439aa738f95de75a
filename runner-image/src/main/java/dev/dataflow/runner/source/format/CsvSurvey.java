package dev.dataflow.runner.source.format;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.format.CsvHead.Table;
import dev.dataflow.runner.source.type.Names;
import dev.dataflow.runner.source.type.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
        Map<Map.Entry<Table, Boolean>, Integer> layoutByTable = new HashMap<>();
        Map<CsvLayout, Integer> written = new LinkedHashMap<>();
        List<InputFile> tables = new ArrayList<>();
        for (InputFile file : files) {
            new CsvHead(options, input.folder(), file)
                    .table()
                    .ifPresent(table -> tables.add(file.withLayout(layoutByTable.computeIfAbsent(
                            Map.entry(table, skipsEmptyRows(file)),
                            unused -> written.computeIfAbsent(layout(file, table), added -> written.size())))));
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
                .map(layout -> new CsvLayout(
                        layout.dialect(),
                        layout.nullValue(),
                        layout.header(),
                        layout.skipsEmptyRows(),
                        names.resolve(layout.columns())))
                .toList();
        return new Survey(tables, List.copyOf(layouts), new CsvTypes(options, declared, input, layouts).of(tables));
    }

    /** Spreadsheets save an empty row as bare delimiters. In the part files of a sink, ours or Spark's, that is a row of NULLs. */
    private boolean skipsEmptyRows(InputFile file) {
        return options.read().nullValue() == null && !file.name().matches("(?s)(.*/)?part-[^/]*");
    }

    private CsvLayout layout(InputFile file, Table table) {
        String nullValue = requireNonNullElse(options.read().nullValue(), "");
        return new CsvLayout(table.dialect(), nullValue, options.header(), skipsEmptyRows(file), header(file, table));
    }

    private List<String> header(InputFile file, Table table) {
        Survey.requireFewColumns(table.width());
        List<String> numbered = IntStream.range(0, table.width())
                .mapToObj(index -> UNNAMED + index)
                .toList();
        if (!options.header()) {
            List<String> listed =
                    declared.members().stream().map(Shape.Member::name).toList();
            boolean listsAll =
                    listed.size() == numbered.size() && listed.stream().noneMatch(numbered::contains);
            return listsAll ? listed : numbered;
        }
        // DuckDB reads the header as a row of data, so that names are unquoted exactly as values are.
        CsvLayout asData = new CsvLayout(table.dialect(), "", false, false, numbered);
        List<String> cells = new Rows(input, List.of(asData))
                .over(
                        List.of(file),
                        run -> "FROM " + asData.reader(input, run.slices(), false),
                        query -> input.database().strings("SELECT unnest([*COLUMNS(*)]) FROM (" + query + " LIMIT 1)"));
        List<String> names = new ArrayList<>();
        for (int index = 0; index < table.width(); index++) {
            String outlined = table.cells().get(index).strip();
            String name = cells.isEmpty()
                    ? ""
                    : requireNonNullElse(cells.get(index), "").strip();
            // If DuckDB started on another row than the outline did, it would lose rows without a word.
            if (cells.isEmpty() || !(outlined.contains(CsvOutline.QUOTED) || outlined.equals(name))) {
                throw input.folder()
                        .badData(
                                file,
                                "line " + table.line(),
                                "stray quotes or line ends above hide where the header starts; remove those lines");
            }
            names.add(name.isEmpty() ? numbered.get(index) : name);
        }
        if (options.read().header() == null && LIKE_DATA.matcher(names.get(0)).matches()) {
            throw input.folder()
                    .badData(
                            file,
                            "line " + table.line(),
                            "the header starts with '" + names.get(0)
                                    + "', which looks like data; set header to false, or to true if it is a name");
        }
        return names;
    }
}
