package dev.dataflow.runner.source;

import static java.util.stream.Collectors.joining;

import dev.dataflow.runner.duckdb.Sql;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Values that depend only on a row's file. */
final class PerFile {
    private static final int SHORT_LIST = 128;

    private PerFile() {}

    /** An expression for the text that {@code file_index} picks among some literals, converted. */
    static String pick(List<String> literals, UnaryOperator<String> convert) {
        return pick(literals, convert, 0);
    }

    /** DuckDB copies a constant list for each batch of rows, so a long one is searched by halves. */
    private static String pick(List<String> literals, UnaryOperator<String> convert, int first) {
        if (literals.stream().allMatch(literals.get(0)::equals)) {
            return convert.apply(Sql.cast(literals.get(0), "VARCHAR"));
        }
        if (literals.size() <= SHORT_LIST) {
            return "list_transform(" + list(literals.stream()) + ", lambda written: " + convert.apply("written")
                    + ")[file_index - " + first + " + 1]";
        }
        int half = literals.size() / 2;
        return "CASE WHEN file_index < " + (first + half) + " THEN " + pick(literals.subList(0, half), convert, first)
                + " ELSE " + pick(literals.subList(half, literals.size()), convert, first + half) + " END";
    }

    static String list(Stream<String> literals) {
        return Sql.cast(literals.collect(joining(", ", "[", "]")), "VARCHAR[]");
    }
}
