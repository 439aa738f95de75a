package dev.dataflow.runner.step;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.source.type.Names;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rules for a step's columns. Like DuckDB, they ignore the letter case of ASCII in names. */
public final class Columns {
    private static final Pattern EXACT_NUMBER =
            Pattern.compile("U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|DECIMAL\\(\\d+,(\\d+)\\)");
    private static final Set<String> FITS_DOUBLE =
            Set.of("TINYINT", "UTINYINT", "SMALLINT", "USMALLINT", "INTEGER", "UINTEGER", "FLOAT");

    private Columns() {}

    static String key(Column column) {
        return Names.fold(column.name());
    }

    /** For some positions among the wanted columns, the position of the offered column of that name. */
    public static Map<Integer, Integer> positions(List<Column> wanted, BitSet some, List<Column> offered) {
        Map<String, Integer> byName = new HashMap<>();
        offered.forEach(column -> byName.put(key(column), byName.size()));
        Map<Integer, Integer> positions = new TreeMap<>();
        some.stream().forEach(index -> positions.put(index, requireNonNull(byName.get(key(wanted.get(index))))));
        return positions;
    }

    /** The positions of the columns that an expression may read. It must be one of a single row. */
    public static BitSet namedIn(String expression, List<Column> columns, Database database) {
        Set<String> names = SqlTree.objects(Clause.EXPRESSION.parse(expression, new SqlTree(database))).stream()
                .flatMap(node -> SqlTree.list(node.path("column_names")).stream())
                .map(name -> Names.fold(name.asText()))
                .collect(toSet());
        BitSet named = new BitSet();
        IntStream.range(0, columns.size())
                .filter(index -> names.contains(key(columns.get(index))))
                .forEach(named::set);
        database.describe("SELECT max(" + expression + ") FROM ("
                + Sql.empty(named.stream().mapToObj(columns::get).toList()) + ")");
        return named;
    }

    /** The positions of the columns that a write's partitionBy names. */
    public static List<Integer> partitionKeys(@Nullable String written, List<Column> columns, SqlTree trees) {
        if (written == null) {
            return List.of();
        }
        List<String> names = columns.stream().map(Columns::key).toList();
        Set<Integer> keys = new LinkedHashSet<>();
        for (JsonNode name : Clause.COLUMN_LIST.parse(written, trees)) {
            int index = names.indexOf(key(new Column(name.asText(), "")));
            if (index < 0) {
                throw new DataflowException(
                        FailureCode.INVALID_SQL,
                        "partitionBy names " + name.asText() + ", which is not one of its columns");
            }
            keys.add(index);
        }
        if (keys.size() == columns.size() || names.stream().anyMatch(name -> name.matches("_p\\d+"))) {
            throw new DataflowException(
                    FailureCode.INVALID_JOB,
                    "with partitionBy, a column must be left for the files, and none may be named like _p0");
        }
        return List.copyOf(keys);
    }

    static void refuseDuplicates(List<Column> columns) {
        Set<String> seen = new HashSet<>();
        for (Column column : columns) {
            if (!seen.add(key(column))) {
                throw new DataflowException(
                        FailureCode.INVALID_SQL,
                        "the column " + column.name() + " would come out twice; give one another name with AS");
            }
        }
    }

    /** Refuses a union unless every input has exactly the union's columns, in types that it holds without loss. */
    static void requireAgreement(List<Column> union, List<BoundStep> inputs) {
        for (BoundStep input : inputs) {
            Map<String, String> types = input.columns().stream().collect(toMap(Columns::key, Column::type));
            for (Column column : union) {
                String type = types.get(key(column));
                if (type == null) {
                    throw new DataflowException(
                            FailureCode.INVALID_SQL,
                            "step " + input.name() + " has no column " + column.name()
                                    + "; the steps of a union must have the same columns");
                }
                if (!widens(type, column.type())) {
                    throw new DataflowException(
                            FailureCode.INVALID_SQL,
                            "the column " + column.name() + " is " + type + " in step " + input.name()
                                    + ", but the union would make it " + column.type()
                                    + "; cast it to one type in each step");
                }
            }
        }
    }

    private static boolean widens(String from, String to) {
        Matcher narrow = EXACT_NUMBER.matcher(from);
        Matcher wide = EXACT_NUMBER.matcher(to);
        return from.equals(to)
                || from.equals("\"NULL\"")
                || (narrow.matches() && wide.matches() && scale(narrow) <= scale(wide))
                || (to.equals("DOUBLE") && FITS_DOUBLE.contains(from));
    }

    private static int scale(Matcher number) {
        return number.group(2) == null ? 0 : Integer.parseInt(number.group(2));
    }
}
