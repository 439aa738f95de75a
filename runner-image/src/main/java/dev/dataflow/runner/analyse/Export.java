package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.step.BoundStep;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A step's optimised plan.
 *
 * @param outputs the positions of the step's columns that the plan gives, which are those that its readers need
 * @param sql what was exported: the step's SQL, cut down to those columns
 * @param tree the plan as a query node, unless DuckDB could not export it
 * @param reads by step; one that the plan never scans is absent
 */
record Export(List<Integer> outputs, String sql, @Nullable ObjectNode tree, Map<String, Demand> reads) {
    /**
     * The optimisers that may shape an exported plan. The others use statistics, and would delete filters and counts
     * on finding the stand-ins empty, or choose a shape that suits only one process. Tasks run with all of them.
     */
    private static final List<String> OPTIMISERS = List.of(
            "expression_rewriter",
            "filter_pullup",
            "filter_pushdown",
            "cte_filter_pusher",
            "join_order",
            "deliminator",
            "unused_columns",
            "column_lifetime",
            "build_side_probe_side",
            "top_n",
            "limit_pushdown",
            "cte_inlining",
            "materialized_cte");

    /** Runs work with the database set up for exporting. */
    static <T> T during(Database database, Supplier<T> work) {
        List<String> others = new ArrayList<>(database.strings("SELECT name FROM duckdb_optimizers()"));
        others.removeAll(OPTIMISERS);
        database.execute("SET disabled_optimizers = " + Sql.text(String.join(",", others)));
        T result = work.get();
        database.execute("SET disabled_optimizers = " + Sql.text(Database.BROKEN_OPTIMISERS));
        return result;
    }

    static Export of(BoundStep step, Demand demand, Map<String, BoundStep> steps, Database database) {
        SqlTree trees = new SqlTree(database);
        List<Integer> outputs = demand.columns().stream().boxed().toList();
        String sql = Sql.select(outputs.stream().map(index -> "#" + (index + 1)).toList(), "(" + step.sql() + ")")
                + demand.where(step.columns(), trees);
        try {
            ObjectNode tree = plan(sql, database);
            return new Export(outputs, sql, tree, scans(tree, database));
        } catch (QueryException | DataflowException notExported) {
            Map<String, Demand> reads = new LinkedHashMap<>();
            step.inputs().forEach(input -> reads.put(input, Demand.all(requireNonNull(steps.get(input)))));
            return new Export(outputs, sql, null, reads);
        }
    }

    static ObjectNode plan(String sql, Database database) {
        return new SqlTree(database)
                .parse(database.query("EXPLAIN (SQL) " + sql, row -> row.getString(2))
                        .get(0));
    }

    /** An exported plan gives each scan's columns aliases, and names every column by its scan's alias and its own. */
    private static Map<String, Demand> scans(ObjectNode tree, Database database) {
        List<ObjectNode> nodes = SqlTree.objects(tree);
        Set<List<String>> referenced = Scope.referencedIn(tree);
        IdentityHashMap<JsonNode, List<Condition>> conditions = new IdentityHashMap<>();
        Map<String, Demand> reads = new LinkedHashMap<>();
        for (ObjectNode node : nodes) {
            JsonNode from = node.path("from_table");
            if (from.has("table_name") && !from.hasNonNull("sample") && !node.hasNonNull("sample")) {
                conditions.put(from, Condition.onScan(node, database));
            }
            BoundStep.stepOf(node.path("table_name").asText()).ifPresent(step -> {
                BitSet columns = new BitSet();
                List<List<String>> paths = Scope.paths(node);
                IntStream.range(0, paths.size())
                        .filter(index -> referenced.contains(paths.get(index)))
                        .forEach(columns::set);
                reads.merge(step, new Demand(columns, conditions.getOrDefault(node, List.of())), Demand::and);
            });
        }
        return reads;
    }
}
