package dev.dataflow.runner.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts a job's params into SQL and paths, where they stay values. */
public record Params(Map<String, String> values) {
    private static final Pattern IN_PATH = Pattern.compile("\\$\\{([^}]*)}");

    /** One name of a file or folder, which is no glob. */
    private static final Pattern ONE_NAME = Pattern.compile("(?!\\.\\.?$)[^/\\\\*?\\[\\]{}\\p{Cc}]+");

    /** Replaces each <code>${name}</code>. */
    public String inPath(String path) {
        return IN_PATH.matcher(path).replaceAll(reference -> {
            String value = value(reference.group(1));
            if (!ONE_NAME.matcher(value).matches()) {
                throw new DataflowException(
                        FailureCode.INVALID_JOB,
                        "the param " + reference.group(1) + " is \"" + value
                                + "\", but in a path it must be one name, without /, .. or glob characters");
            }
            return Matcher.quoteReplacement(value);
        });
    }

    /**
     * Replaces each {@code $name} with a quoted literal, at the places where the parser found one.
     *
     * @param offset where the text starts in the statement that was parsed, in bytes
     */
    String inSql(String text, JsonNode parsed, int offset) {
        NavigableMap<Integer, JsonNode> references = new TreeMap<>();
        SqlTree.objects(parsed).stream()
                .filter(node -> SqlTree.is(node, "PARAMETER"))
                .forEach(node -> references.put(node.path("query_location").asInt() - offset, node));
        byte[] bytes = text.getBytes(UTF_8);
        StringBuilder result = new StringBuilder();
        int done = 0;
        for (Map.Entry<Integer, JsonNode> reference : references.entrySet()) {
            result.append(new String(bytes, done, reference.getKey() - done, UTF_8))
                    .append(" ("
                            + Sql.text(value(
                                    reference.getValue().path("identifier").asText())) + ") ");
            done = reference.getKey()
                    + reference.getValue().path("query_location_length").asInt();
        }
        return result.append(new String(bytes, done, bytes.length - done, UTF_8))
                .toString();
    }

    private String value(String name) {
        String value = values.get(name);
        if (value == null) {
            throw new DataflowException(
                    FailureCode.INVALID_JOB, "it uses the param " + name + ", which is not set; add it to spec.params");
        }
        return value;
    }
}
