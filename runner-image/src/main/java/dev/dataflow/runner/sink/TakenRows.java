package dev.dataflow.runner.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.dataflow.model.Json;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.Result;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a take step, as text. DuckDB renders them, since JDBC would shift times by the JVM's zone. */
public final class TakenRows {
    private TakenRows() {}

    /** The expression that gives a row as a JSON list of texts, or NULL if it alone is over the limit. */
    public static String row(List<String> values, Assignment.ResultForm form) {
        String row = values.stream()
                .map(value -> Sql.cast(form.json() ? "to_json(" + value + ")" : value, "VARCHAR"))
                .collect(joining(", ", "CAST(to_json([", "]) AS VARCHAR)"));
        return "list_transform([" + row + "], lambda text: CASE WHEN strlen(text) <= " + form.maxBytes()
                + " THEN text END)[1]";
    }

    /** Runs a query of {@link #row}s, and keeps the first that fit the limit together. */
    public static Result read(String step, List<String> columns, int maxBytes, String query, Database database) {
        List<@Nullable String> taken = new ArrayList<>(database.strings(query));
        List<List<@Nullable String>> rows = new ArrayList<>();
        long bytes = Json.write(columns).getBytes(UTF_8).length;
        boolean columnsFit = bytes <= maxBytes;
        for (String row : taken) {
            if (row == null || (bytes += row.getBytes(UTF_8).length) > maxBytes) {
                break;
            }
            rows.add(Arrays.asList(Json.read(row, String[].class)));
        }
        int omitted = taken.size() - rows.size();
        return new Result(step, columnsFit ? columns : List.of(), rows, omitted == 0 ? null : omitted);
    }
}
