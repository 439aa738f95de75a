package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.step.BoundStep;
import java.util.ArrayList;
import java.util.BitSet;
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
 * @param reads by step, the positions of the columns that the plan reads; a step that it never scans is absent
 */
record Export(List<Integer> outputs, String sql, @Nullable ObjectNode tree, Map<String, BitSet> reads) {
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
        database.execute("RESET disabled_optimizers");
        return result;
    }

    static Export of(BoundStep step, BitSet needed, Map<String, BoundStep> steps, Database database) {
        List<Integer> outputs = needed.stream().boxed().toList();
        String sql = Sql.select(outputs.stream().map(index -> "#" + (index + 1)).toList(), "(" + step.sql() + ")");
        try {
            ObjectNode tree = new SqlTree(database)
                    .parse(database.query("EXPLAIN (SQL) " + sql, row -> row.getString(2))
                            .get(0));
            return new Export(outputs, sql, tree, scans(tree));
        } catch (QueryException | DataflowException notExported) {
            Map<String, BitSet> reads = new LinkedHashMap<>();
            step.inputs()
                    .forEach(input -> reads.put(
                            input,
                            all(requireNonNull(steps.get(input)).columns().size())));
            return new Export(outputs, sql, null, reads);
        }
    }

    static BitSet all(int columns) {
        BitSet all = new BitSet();
        all.set(0, columns);
        return all;
    }

    /** An exported plan gives each scan's columns aliases, and names every column by its scan's alias and its own. */
    private static Map<String, BitSet> scans(ObjectNode tree) {
        List<ObjectNode> nodes = SqlTree.objects(tree);
        Set<List<String>> referenced = nodes.stream()
                .filter(node -> SqlTree.is(node, "COLUMN_REF"))
                .map(Scope::path)
                .collect(toSet());
        Map<String, BitSet> reads = new LinkedHashMap<>();
        for (ObjectNode node : nodes) {
            BoundStep.stepOf(node.path("table_name").asText()).ifPresent(step -> {
                BitSet columns = reads.computeIfAbsent(step, name -> new BitSet());
                List<List<String>> paths = Scope.paths(node);
                IntStream.range(0, paths.size())
                        .filter(index -> referenced.contains(paths.get(index)))
                        .forEach(columns::set);
            });
        }
        return reads;
    }
}
