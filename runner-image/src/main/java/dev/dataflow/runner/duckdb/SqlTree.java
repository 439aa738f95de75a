package dev.dataflow.runner.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.StreamSupport;

/** SQL as DuckDB's parser sees it: JSON trees in the format of {@code json_serialize_sql}. */
public final class SqlTree {
    private final Database database;

    public SqlTree(Database database) {
        this.database = database;
    }

    /** Parses exactly one SELECT, and returns its query node. */
    public ObjectNode parse(String sql) {
        String json = database.strings("SELECT CAST(json_serialize_sql(" + Sql.text(sql) + ") AS VARCHAR)")
                .get(0);
        JsonNode parsed;
        try {
            parsed = Json.read(json, JsonNode.class);
        } catch (IllegalArgumentException e) {
            throw Nesting.tooDeep();
        }
        if (parsed.path("error_message").asText().startsWith("Max expression depth")) {
            throw Nesting.tooDeep();
        }
        if (parsed.path("error").asBoolean()) {
            throw new DataflowException(
                    FailureCode.INVALID_SQL,
                    parsed.path("error_message")
                            .asText()
                            .replace(
                                    "can be serialized to json!",
                                    "are allowed, and a PIVOT must list its values with IN (...)"));
        }
        if (parsed.path("statements").size() != 1) {
            throw new DataflowException(FailureCode.INVALID_SQL, "the SQL holds a semicolon and a second statement");
        }
        return (ObjectNode) parsed.at("/statements/0/node");
    }

    /** The text of a query node. */
    public String printQuery(JsonNode query) {
        ObjectNode document = JsonNodeFactory.instance.objectNode().put("error", false);
        document.putArray("statements").addObject().set("node", query);
        return database.strings("SELECT json_deserialize_sql(" + Sql.text(document.toString()) + ")")
                .get(0);
    }

    /** The text of an expression, without its alias. */
    public String print(JsonNode expression) {
        JsonNode nothing = JsonNodeFactory.instance.objectNode().put("type", "EMPTY");
        return printQuery(select(expression.<ObjectNode>deepCopy().put("alias", ""), nothing))
                .substring("SELECT ".length());
    }

    /** The query node for all of an item of a FROM clause. */
    public static ObjectNode selectAll(JsonNode table) {
        ObjectNode star =
                JsonNodeFactory.instance.objectNode().put("class", "STAR").put("type", "STAR");
        star.putArray("exclude_list");
        return select(star, table);
    }

    private static ObjectNode select(JsonNode item, JsonNode table) {
        ObjectNode select = JsonNodeFactory.instance.objectNode();
        select.put("type", "SELECT_NODE").put("aggregate_handling", "STANDARD_HANDLING");
        select.putObject("cte_map");
        select.putArray("select_list").add(item);
        return select.set("from_table", table);
    }

    /** A reference to a column. */
    public static ObjectNode column(String name) {
        ObjectNode reference =
                JsonNodeFactory.instance.objectNode().put("class", "COLUMN_REF").put("type", "COLUMN_REF");
        reference.putArray("column_names").add(name);
        return reference;
    }

    /** The constant 0. */
    public static ObjectNode zero() {
        ObjectNode constant =
                JsonNodeFactory.instance.objectNode().put("class", "CONSTANT").put("type", "VALUE_CONSTANT");
        constant.putObject("literal").put("kind", "INTEGER").put("text", "0");
        return constant;
    }

    /** The node itself and every object under it, parents first. */
    public static List<ObjectNode> objects(JsonNode tree) {
        List<ObjectNode> found = new ArrayList<>();
        collect(tree, found);
        return found;
    }

    private static void collect(JsonNode tree, List<ObjectNode> found) {
        if (tree instanceof ObjectNode object) {
            found.add(object);
        }
        tree.forEach(child -> collect(child, found));
    }

    public static boolean is(JsonNode expression, String expressionClass) {
        return expression.path("class").asText().equals(expressionClass);
    }

    public static List<JsonNode> list(JsonNode array) {
        return StreamSupport.stream(array.spliterator(), false).toList();
    }
}
