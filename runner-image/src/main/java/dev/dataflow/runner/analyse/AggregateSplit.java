package dev.dataflow.runner.analyse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * An aggregate in two phases.
 *
 * @param partial over one task's rows
 * @param merge over the column of all tasks' partial results
 * @param combine over the same, giving a partial result again
 */
record AggregateSplit(String partial, String merge, String combine) {
    /** Functions whose partial results are plain values, with the function that merges them. */
    static final Map<String, String> BY_VALUE = Map.ofEntries(
            Map.entry("sum", "sum(%s)"),
            Map.entry("count", "CAST(sum(%s) AS BIGINT)"),
            Map.entry("count_star", "CAST(sum(%s) AS BIGINT)"),
            Map.entry("count_if", "sum(%s)"),
            Map.entry("countif", "sum(%s)"),
            Map.entry("min", "min(%s)"),
            Map.entry("max", "max(%s)"),
            Map.entry("any_value", "any_value(%s)"),
            Map.entry("bool_and", "bool_and(%s)"),
            Map.entry("bool_or", "bool_or(%s)"),
            Map.entry("bit_and", "bit_and(%s)"),
            Map.entry("bit_or", "bit_or(%s)"),
            Map.entry("bit_xor", "bit_xor(%s)"));

    /** Functions whose exported states are tested to merge after a trip through Parquet. */
    static final Set<String> BY_STATE = Set.of(
            "avg",
            "mean",
            "stddev",
            "stddev_pop",
            "stddev_samp",
            "variance",
            "var_pop",
            "var_samp",
            "covar_pop",
            "covar_samp",
            "corr",
            "arg_min",
            "arg_max",
            "min_by",
            "max_by",
            "approx_count_distinct");

    /** Types that a state may hold: Parquet keeps each as it is. */
    private static final Pattern PLAIN = Pattern.compile(
            "U?(TINYINT|SMALLINT|INTEGER|BIGINT)|DECIMAL\\((\\d|1[0-8]),\\d+\\)|FLOAT|DOUBLE|VARCHAR|DATE|TIMESTAMP");

    private static final Pattern EXACT = Pattern.compile(".*INT.*|DECIMAL.*");

    /**
     * Splits a call, if that is known to be right.
     *
     * @param column where the partial results will be
     * @param probe a query with the columns that the call reads
     */
    static Optional<AggregateSplit> of(ObjectNode call, String column, String probe, Database database) {
        String function = call.path("function_name").asText();
        List<JsonNode> arguments = SqlTree.list(call.path("arguments"));
        // A further argument makes min, max and their kin give lists.
        int most = function.matches("covar.*|corr|arg_.*|.*_by") ? 2 : 1;
        if (call.path("distinct").asBoolean()
                || call.path("export_state").asBoolean()
                || !call.at("/order_bys/orders").isEmpty()
                || Collations.occurIn(call)
                || arguments.size() > most) {
            return Optional.empty();
        }
        SqlTree trees = new SqlTree(database);
        if (BY_VALUE.containsKey(function)) {
            String merge = BY_VALUE.get(function).formatted(column);
            return Optional.of(new AggregateSplit(trees.print(call), merge, merge));
        }
        if (!BY_STATE.contains(function)) {
            return Optional.empty();
        }
        List<String> types = database
                .describe(Sql.select(
                        arguments.stream()
                                .map(argument -> trees.print(argument.path("expression")))
                                .toList(),
                        "(" + probe + ")"))
                .stream()
                .map(Column::type)
                .toList();
        return byState(function, types, trees.print(call.deepCopy().put("export_state", true)), column);
    }

    private static Optional<AggregateSplit> byState(String function, List<String> types, String state, String column) {
        String first = types.get(0);
        boolean average = function.equals("avg") || function.equals("mean");
        if (!types.stream().allMatch(type -> PLAIN.matcher(type).matches())
                || (average && !first.equals("DOUBLE") && !EXACT.matcher(first).matches())) {
            return Optional.empty();
        }
        // An exact average sums into a HUGEINT, which Parquet would round. Sums of these types fit a DECIMAL.
        UnaryOperator<String> stored = value -> average && !first.equals("DOUBLE")
                ? Sql.cast(
                        Sql.cast(value, "STRUCT(count UBIGINT, value HUGEINT)"),
                        "STRUCT(count UBIGINT, value DECIMAL(38, 0))")
                : value;
        List<Column> arguments = IntStream.range(0, types.size())
                .mapToObj(index -> new Column("a" + index, types.get(index)))
                .toList();
        String model = "(SELECT " + function + "(" + Sql.names(Column.names(arguments)) + ") EXPORT_STATE FROM ("
                + Sql.empty(arguments) + "))";
        String combined = "combine_aggr(cast_to_type(" + column + ", " + model + "))";
        return Optional.of(
                new AggregateSplit(stored.apply(state), "finalize(" + combined + ")", stored.apply(combined)));
    }

    /** Whether its partial results are DuckDB's own states, which another version may read differently. */
    boolean exportsState() {
        return combine.contains("combine_aggr(");
    }
}
