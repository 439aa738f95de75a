package dev.dataflow.runner.source.format;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.format.CsvHead.Table;
import dev.dataflow.runner.source.type.Field;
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
        Map<Table, Integer> layoutByTable = new HashMap<>();
        Map<CsvLayout, Integer> written = new LinkedHashMap<>();
        List<InputFile> tables = new ArrayList<>();
        for (InputFile file : files) {
            new CsvHead(options, input.folder(), file)
                    .table()
                    .ifPresent(table -> tables.add(file.withLayout(layoutByTable.computeIfAbsent(
                            table,
                            unused -> written.computeIfAbsent(
                                    layout(table, header(file, table)), added -> written.size())))));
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
                        layout.delimiter(),
                        layout.quote(),
                        layout.nullValue(),
                        layout.skip(),
                        layout.header(),
                        names.resolve(layout.columns())))
                .toList();
        return new Survey(tables, List.copyOf(layouts), new CsvTypes(options, declared, input, layouts).of(tables));
    }

    private CsvLayout layout(Table table, List<String> columns) {
        String nullValue = requireNonNullElse(options.read().nullValue(), "");
        return new CsvLayout(table.delimiter(), options.quote(), nullValue, table.skip(), options.header(), columns);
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
        Rows rows = new Rows(
                input, List.of(new CsvLayout(table.delimiter(), options.quote(), "", table.skip(), false, numbered)));
        List<Field> fields = numbered.stream()
                .map(name -> Field.inferred(name, Shape.Leaf.TEXT))
                .toList();
        List<String> names = rows.over(
                List.of(file),
                run -> rows.stored(run, fields),
                query -> input.database()
                        .query("SELECT * EXCLUDE (file_index) FROM (" + query + ") LIMIT 1", row -> {
                            List<String> found = new ArrayList<>();
                            for (String unnamed : numbered) {
                                String name = requireNonNullElse(row.getString(found.size() + 1), "")
                                        .strip();
                                found.add(name.isEmpty() ? unnamed : name);
                            }
                            return found;
                        })
                        .get(0));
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
