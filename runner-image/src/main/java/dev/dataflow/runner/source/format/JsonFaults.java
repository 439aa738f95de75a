package dev.dataflow.runner.source.format;

import static java.util.stream.Collectors.joining;

import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Names;
import dev.dataflow.runner.source.type.Shape;
import java.util.Collection;

/** SQL that tells why a JSON value cannot be a row. */
final class JsonFaults {
    /** The most levels of objects and arrays that DuckDB's {@code json_structure} takes. */
    static final int DEPTH = 128;

    static final String TOO_DEEP =
            "objects and arrays are nested over " + DEPTH + " deep; read the file with format: text";
    static final String REPEATED = "' twice; remove one, or read the file with format: text";

    private JsonFaults() {}

    /** A key that some object in a value has twice, or NULL. */
    static String repeatedKey(String json) {
        return "list_mode(list_filter(list_append(json_keys(" + json + ", '$..*'), json_keys(" + json + ")),"
                + " lambda names: list_unique(names) < len(names))[1])";
    }

    /** The branches of a CASE that give the fault of a line. */
    static String ofLine(String line) {
        String keys = "json_keys(" + line + ")";
        String hasInner = "contains(substr(" + line + ", 2), '{')";
        return "WHEN NOT json_valid(" + line + ") THEN 'this is not JSON'"
                + " WHEN NOT regexp_matches(" + line + ", '^\\s*\\{') THEN 'this is not an object'"
                + " WHEN CASE WHEN strlen(" + line + ") > " + 2 * DEPTH + " THEN TRY(json_structure(" + line
                + ")) IS NULL END THEN " + Sql.text(TOO_DEEP)
                + " WHEN CASE WHEN " + hasInner + " THEN " + repeatedKey(line) + " IS NOT NULL ELSE list_unique(" + keys
                + ") < len(" + keys + ") END"
                + " THEN " + Sql.text("an object has the key '") + " || " + repeatedKey(line) + " || "
                + Sql.text(REPEATED);
    }

    /** The branch of a CASE for a key that a stream does not know. One that differs only in case is never ignored. */
    static String ofKeys(String line, Collection<String> known, boolean ignoresOthers) {
        String isMeant = " AND list_contains("
                + Sql.texts(known.stream().map(Names::fold).sorted().toList()) + ", lower(name))";
        String other = "list_filter(json_keys(" + line + "), lambda name: NOT list_contains("
                + Sql.texts(known.stream().sorted().toList()) + ", name)" + (ignoresOthers ? isMeant : "") + ")[1]";
        return "WHEN " + other + " IS NOT NULL THEN " + Sql.text("the key '") + " || " + other + " || "
                + Sql.text("' is not among the stream's columns; "
                        + (ignoresOthers ? "write it in schema in the same letter case" : "add it to schema"));
    }

    /** The branch of a CASE that gives the fault of a value for which a declared type lacks an array or a key. */
    static String ofStructure(String value, Field field) {
        return "WHEN NOT " + fits(value, field.shape(), 0) + " THEN "
                + Sql.text(field.shape().sql() + " has no place for all that the column " + field.name()
                        + " holds; declare every key, or declare the column JSON");
    }

    private static String fits(String value, Shape shape, int depth) {
        String item = "item" + depth;
        String branch;
        if (shape instanceof Shape.ListOf list) {
            branch = "'ARRAY' THEN len(list_filter(json_extract(" + value + ", '$[*]'), lambda " + item + ": NOT "
                    + fits(item, list.element(), depth + 1) + ")) = 0";
        } else if (shape instanceof Shape.Struct struct) {
            branch = "'OBJECT' THEN list_has_all("
                    + Sql.texts(
                            struct.members().stream().map(Shape.Member::name).toList()) + ", json_keys(" + value + "))"
                    + struct.members().stream()
                            .map(member -> " AND "
                                    + fits(
                                            "json_extract(" + value + ", " + Sql.text(pointer(member.name())) + ")",
                                            member.shape(),
                                            depth))
                            .collect(joining());
        } else {
            return "true";
        }
        return "(CASE coalesce(json_type(" + value + "), 'NULL') WHEN 'NULL' THEN true WHEN " + branch
                + " ELSE false END)";
    }

    /** The JSON pointer to a key of the outermost object. */
    static String pointer(String key) {
        return "/" + key.replace("~", "~0").replace("/", "~1");
    }
}
