package dev.dataflow.runner.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import java.sql.SQLException;

/** An error that DuckDB raised. Callers that know the cause better turn it into a failure of their own. */
public final class QueryException extends RuntimeException {
    private final String kind;

    private QueryException(String kind, String message) {
        super(message);
        this.kind = kind;
    }

    /** Reads the JSON that {@code errors_as_json} puts at the end of the driver's message. */
    static QueryException of(SQLException error) {
        String message = String.valueOf(error.getMessage());
        int start = message.indexOf("{\"exception_type\"");
        if (start < 0) {
            return new QueryException("Driver", message);
        }
        JsonNode json = Json.read(message.substring(start), JsonNode.class);
        return new QueryException(
                json.path("exception_type").asText(),
                json.path("exception_message").asText());
    }

    /** DuckDB's type of exception, such as {@code Binder} or {@code Conversion}. */
    public String kind() {
        return kind;
    }

    public Failure failure() {
        FailureCode code = switch (kind) {
            case "Parser", "Syntax", "Binder", "Catalog", "Not implemented", "Mismatch Type", "Invalid type" ->
                FailureCode.INVALID_SQL;
            case "Conversion", "Invalid Input", "Out of Range", "Divide by Zero", "Decimal", "Invalid" ->
                FailureCode.BAD_DATA;
            case "Out of Memory" -> FailureCode.OUT_OF_MEMORY;
            case "IO", "Permission" -> FailureCode.STORAGE_ERROR;
            default -> FailureCode.INTERNAL_ERROR;
        };
        String oneLine = String.valueOf(getMessage()).strip().replaceAll("\\s*\n\\s*", " ");
        // The ids that columns have in a task, and the placeholder of rows without columns, mean nothing to
        // users, and neither does advice on settings that a job does not have.
        return Failure.of(
                code,
                oneLine.replaceFirst(
                                " Possible solutions: \\* Reducing.*",
                                "; raise runner.resources.limits.memory or the parallelism")
                        .replaceAll(" when casting from source column #c\\d+", "")
                        .replace(
                                "Candidate bindings: \"#row\"",
                                "Its input has no columns; give files without rows a schema"));
    }
}
