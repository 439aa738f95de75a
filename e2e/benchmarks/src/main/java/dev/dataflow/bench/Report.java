package dev.dataflow.bench;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** The results as a Markdown table: a row for each workload. */
record Report(Set<EngineKind> engines, List<Result> results) {
    /** @param summary what stands under it in the row of the geometric means */
    private record Column(String title, Function<Result, String> cell, String summary) {
        Column(String title, Function<Result, String> cell) {
            this(title, cell, "");
        }
    }

    String markdown() {
        List<Column> columns = columns();
        StringBuilder table = new StringBuilder(row("workload", columns, Column::title));
        table.append(row("---", columns, column -> "---:"));
        for (Result result : results) {
            table.append(row(result.workload(), columns, column -> column.cell().apply(result)));
        }
        if (results.size() > 1
                && columns.stream().anyMatch(column -> !column.summary().isEmpty())) {
            table.append(row("geometric mean", columns, Column::summary));
        }
        return table.toString();
    }

    private List<Column> columns() {
        List<Column> columns = new ArrayList<>();
        for (EngineKind engine : engines) {
            columns.add(new Column(
                    engine + ", s", result -> String.format(Locale.ROOT, "%.2f", result.medianSeconds(engine))));
        }
        for (EngineKind engine : engines) {
            if (engine != EngineKind.SPARK && engines.contains(EngineKind.SPARK)) {
                columns.add(new Column(
                        "spark / " + engine,
                        result -> ratio(result.timesFasterThanSpark(engine)),
                        ratio(meanTimesFasterThanSpark(engine))));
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

    private double meanTimesFasterThanSpark(EngineKind engine) {
        return Math.exp(results.stream()
                .mapToDouble(result -> Math.log(result.timesFasterThanSpark(engine)))
                .average()
                .orElse(0));
    }

    private static String row(String first, List<Column> columns, Function<Column, String> cell) {
        return columns.stream().map(cell).collect(joining(" | ", "| " + first + " | ", " |\n"));
    }

    private static String ratio(double value) {
        return String.format(Locale.ROOT, "%.1fx", value);
    }

    private static String number(OptionalLong value) {
        return value.isPresent() ? Long.toString(value.getAsLong()) : "-";
    }
}
