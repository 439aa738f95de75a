package dev.dataflow.runner.source.format;

import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.row.Cells;
import dev.dataflow.runner.source.type.Conversion;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Parts the rows that can be read from those that cannot. Both sides are cut from one verdict, which looks at every
 * declared column whichever are wanted, so each row is on exactly one.
 *
 * @param declared the fields whose types the user chose
 */
public record Sieve(List<Field> declared) {
    private static final int SHOWN_LENGTH = 200;

    public static Sieve of(List<Field> fields) {
        return new Sieve(fields.stream().filter(Field::declared).toList());
    }

    /** The rows that can be read. */
    Layout.Relation kept(Input input, Rows.Run run, List<Field> fields) {
        return kept(judged(input, run, fields, Cells.Faults.MARK), fields.size());
    }

    /** The text of the JSON objects that can be read, as the only value. */
    Layout.Relation keptText(Input input, Rows.Run run) {
        return kept("SELECT *, raw AS v0 FROM (" + judged(input, run, List.of(), Cells.Faults.MARK_WITH_TEXT) + ")", 1);
    }

    /** No filter is moved below an unnest, so none of the job's expressions ever meets a row that is set aside. */
    private static Layout.Relation kept(String judged, int width) {
        List<String> values = IntStream.range(0, width).mapToObj(Sieve::value).toList();
        List<String> items = Stream.concat(Stream.of("file_index", "line_number"), values.stream())
                .map(column -> Sql.as("unnest([" + column + "])", column))
                .toList();
        return new Layout.Relation(
                "(" + Sql.select(items, "(" + judged + ") WHERE reason IS NULL") + ")", values, "line_number");
    }

    /** A SELECT of every row's {@code file_index}, {@code line_number}, {@code raw} and {@code reason}, if it has one. */
    public String verdicts(Input input, Rows.Run run) {
        return judged(input, run, List.of(), Cells.Faults.MARK_WITH_TEXT);
    }

    private String judged(Input input, Rows.Run run, List<Field> fields, Cells.Faults faults) {
        RowLayout layout = (RowLayout) run.layout();
        List<Field> checked = declared.stream()
                .filter(field -> layout.stored(field.name()).isPresent())
                .toList();
        List<Field> all =
                Stream.concat(fields.stream(), checked.stream()).distinct().toList();
        Layout.Relation marked = layout.marked(input, run.slices(), all, faults);
        List<String> reasons = new ArrayList<>(List.of("fault"));
        for (Field field : checked) {
            String value = marked.values().get(all.indexOf(field));
            Conversion conversion = new Conversion(field, Shape.Leaf.TEXT.type());
            String complaint =
                    conversion.complaintAbout("left(" + Sql.cast(value, "VARCHAR") + ", " + SHOWN_LENGTH + ")");
            conversion
                    .misfit(value)
                    .ifPresent(misfit -> reasons.add("CASE WHEN " + misfit + " THEN " + complaint + " END"));
        }
        List<String> items = new ArrayList<>(List.of(
                "file_index", "line_number", "raw", Sql.as("coalesce(" + String.join(", ", reasons) + ")", "reason")));
        for (int index = 0; index < fields.size(); index++) {
            items.add(Sql.as(marked.values().get(index), value(index)));
        }
        return Sql.select(items, marked.from());
    }

    private static String value(int index) {
        return "v" + index;
    }
}
