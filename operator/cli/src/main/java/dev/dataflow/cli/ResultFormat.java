package dev.dataflow.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dataflow.model.Json;
import dev.dataflow.model.report.Result;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the rows of take steps are printed. */
enum ResultFormat {
    TABLE {
        @Override
        List<String> lines(Result result) {
            List<List<String>> rows = new ArrayList<>(List.of(result.columns()));
            result.rows()
                    .forEach(row -> rows.add(row.stream()
                            .map(value -> requireNonNullElse(value, "NULL"))
                            .toList()));
            rows.replaceAll(row -> row.stream().map(Terminal::printable).toList());
            int[] widths = IntStream.range(0, result.columns().size())
                    .map(column -> rows.stream()
                            .mapToInt(row -> width(row.get(column)))
                            .max()
                            .orElseThrow())
                    .toArray();
            rows.add(1, IntStream.of(widths).mapToObj("-"::repeat).toList());
            return rows.stream()
                    .map(row -> IntStream.range(0, widths.length)
                            .mapToObj(column -> row.get(column) + " ".repeat(widths[column] - width(row.get(column))))
                            .collect(joining("  "))
                            .stripTrailing())
                    .toList();
        }

        private static int width(String text) {
            return text.codePointCount(0, text.length());
        }
    },
    /** The values are JSON already, so no number passes through a double. */
    JSON {
        @Override
        List<String> lines(Result result) {
            return result.rows().stream()
                    .map(row -> IntStream.range(0, row.size())
                            .mapToObj(column -> Json.write(result.columns().get(column)) + ":" + row.get(column))
                            .collect(joining(",", "{", "}")))
                    .toList();
        }
    },
    /** As the write step has it: NULL is nothing, and empty text is two quotes. */
    CSV {
        @Override
        List<String> lines(Result result) {
            return Stream.concat(Stream.of(result.columns()), result.rows().stream())
                    .map(row -> row.stream().map(ResultFormat::csvField).collect(joining(",")))
                    .toList();
        }
    };

    abstract List<String> lines(Result result);

    void print(List<Result> results, PrintWriter out) {
        for (int i = 0; i < results.size(); i++) {
            if (results.size() > 1 && this != JSON) {
                out.print((i == 0 ? "" : "\n") + (this == TABLE ? results.get(i).name() + ":\n" : ""));
            }
            lines(results.get(i)).forEach(line -> out.print(line + "\n"));
        }
        out.flush();
    }

    private static String csvField(@Nullable String value) {
        if (value == null) {
            return "";
        }
        return value.matches("[^\",\r\n]+") ? value : '"' + value.replace("\"", "\"\"") + '"';
    }
}
