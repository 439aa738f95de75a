package dev.dataflow.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/**
 * The results as a Markdown table: a row for each workload.
 *
 * @param peer the engine that the others are compared with
 * @param events how many each run of a stream took in
 */
record Report(Set<EngineKind> engines, EngineKind peer, OptionalLong events, List<Result> results) {
    /** @param summary what stands under it in the row of the geometric means */
    private record Column(String title, Function<Result, String> cell, String summary) {
        Column(String title, Function<Result, String> cell) {
            this(title, cell, "");
        }
    }

    String markdown() {
        List<Column> columns = columns();
        Table table = new Table("workload", cells(columns, Column::title));
        for (Result result : results) {
            table.add(result.workload(), cells(columns, column -> column.cell().apply(result)));
        }
        if (results.size() > 1
                && columns.stream().anyMatch(column -> !column.summary().isEmpty())) {
            table.add("geometric mean", cells(columns, Column::summary));
        }
        return table.markdown();
    }

    private List<Column> columns() {
        List<Column> columns = new ArrayList<>();
        for (EngineKind engine : engines) {
            columns.add(new Column(engine + ", s", result -> Table.decimal(result.medianSeconds(engine))));
        }
        if (events.isPresent()) {
            for (EngineKind engine : engines) {
                columns.add(new Column(
                        engine + ", M events/s",
                        result -> Table.decimal(events.getAsLong() / 1e6 / result.medianSeconds(engine))));
            }
        }
        for (EngineKind engine : engines) {
            if (engine != peer && engines.contains(peer)) {
                columns.add(new Column(
                        peer + " / " + engine,
                        result -> ratio(result.timesFaster(engine, peer)),
                        ratio(meanTimesFaster(engine))));
            }
        }
        for (EngineKind engine : engines) {
            columns.add(new Column(engine + ", MiB", result -> number(result.peakMib(engine))));
        }
        if (engines.contains(EngineKind.CLUSTER)) {
            columns.add(new Column("first query, ms", result -> number(result.medianFirstQueryMillis())));
        }
        return columns;
    }

    private double meanTimesFaster(EngineKind engine) {
        return Math.exp(results.stream()
                .mapToDouble(result -> Math.log(result.timesFaster(engine, peer)))
                .average()
                .orElse(0));
    }

    private static List<String> cells(List<Column> columns, Function<Column, String> cell) {
        return columns.stream().map(cell).toList();
    }

    private static String ratio(double value) {
        return String.format(Locale.ROOT, "%.1fx", value);
    }

    private static String number(OptionalLong value) {
        return value.isPresent() ? Long.toString(value.getAsLong()) : "-";
    }
}
