package dev.dataflow.runner.source.type;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.SqlTree;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a {@code schema} as users write it. */
public final class DeclaredSchema {
    private DeclaredSchema() {}

    /** The text is only ever parsed. What is bound is DuckDB's print of it, once that is known to be just a type. */
    public static Shape.Struct parse(@Nullable String schema, Database database) {
        if (schema == null) {
            return new Shape.Struct(List.of());
        }
        try {
            SqlTree trees = new SqlTree(database);
            JsonNode query = trees.parse(nullOf(schema));
            JsonNode cast = query.at("/select_list/0");
            boolean isOnlyAType = query.path("select_list").size() == 1
                    && SqlTree.is(cast, "CAST")
                    && query.at("/from_table/type").asText().equals("EMPTY")
                    && SqlTree.objects(query).stream()
                            .filter(node -> node.has("class") && !node.equals(cast))
                            .allMatch(node -> SqlTree.is(node, "TYPE") || SqlTree.is(node, "CONSTANT"));
            if (isOnlyAType) {
                String type =
                        database.describe("SELECT " + trees.print(cast)).get(0).type();
                if (Shape.of(type, database) instanceof Shape.Struct columns) {
                    return columns;
                }
            }
        } catch (DataflowException e) {
            throw refused(e.failure().detail());
        } catch (QueryException e) {
            throw refused(e.failure().detail());
        }
        throw refused("it holds more than names and types");
    }

    private static String nullOf(String schema) {
        return "SELECT CAST(NULL AS STRUCT(" + schema + "\n))";
    }

    private static DataflowException refused(String why) {
        return new DataflowException(
                FailureCode.INVALID_JOB,
                "schema cannot be read: " + why.lines().findFirst().orElse("")
                        + "; write it like id BIGINT, \"unit price\" DOUBLE");
    }
}
