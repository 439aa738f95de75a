package dev.dataflow.model.report;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one {@code take} step. */
public record Result(
        @JsonPropertyDescription("The name of the take step.")
        String name,

        @JsonPropertyDescription("The names of the columns.")
        List<String> columns,

        @JsonPropertyDescription("The rows, each a list of values as text. A null is written NULL.")
        List<List<@Nullable String>> rows,

        @JsonPropertyDescription("How many more rows were taken than fit here. Unset: none.") @Nullable
        Integer omittedRows) {

    /** The same with each null spelt out, for places that hold only text. */
    public Result withNullsAsText() {
        List<List<@Nullable String>> spelt = new ArrayList<>();
        rows.forEach(row -> spelt.add(new ArrayList<>(
                row.stream().map(value -> value == null ? "NULL" : value).toList())));
        return new Result(name, columns, spelt, omittedRows);
    }
}
