package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.exchange.Spread;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Window functions, which need each partition in one task. */
final class Windows {
    /** Functions whose result depends on which rows are peers, so that an order must not be added to them. */
    private static final Set<String> RANKS = Set.of("rank", "dense_rank", "rank_dense", "percent_rank", "cume_dist");

    private Windows() {}

    /** Computes a SELECT's window functions, and leaves references to their columns in their places. */
    static Flow read(Flow input, ObjectNode select, Operators operators, SqlTree trees) {
        List<ObjectNode> calls = SqlTree.objects(select).stream()
                .filter(node -> SqlTree.is(node, "WINDOW"))
                .toList();
        if (calls.isEmpty()) {
            return input;
        }
        Projection keys = new Projection(operators, trees);
        List<String> shared = sharedPartitions(calls, keys, trees);
        Flow flow = keys.after(input);
        List<String> columns = new ArrayList<>(flow.columns());
        List<String> items = new ArrayList<>(List.of("*"));
        // Ties of the sort are broken here for good, so that later steps see rows in the order in which these functions
        // did.
        List<SortKey> order = new ArrayList<>(flow.order());
        Wrap numbered = Wrap.NONE;
        if (!order.isEmpty()
                && calls.stream().anyMatch(call -> call.path("orders").isEmpty())) {
            String tieBreaker = operators.newColumn();
            order.add(new SortKey(tieBreaker, false, false));
            numbered = from -> Sql.select(List.of("*", Sql.as("row_number() OVER ()", tieBreaker)), from);
        }
        for (ObjectNode call : calls) {
            followOrder(call, order);
            String id = operators.newColumn();
            columns.add(id);
            items.add(Sql.as(trees.print(call), id));
            Projection.replace(call, id);
        }
        Operators.Primitive primitive = new Operators.Primitive(
                Outline.Kind.PER_KEY, Spread.by(shared), numbered.then(from -> Sql.select(items, from)), null);
        return operators.apply(flow, primitive, columns, order);
    }

    /** Computes the expressions that every call partitions by, once, and gives their columns. */
    private static List<String> sharedPartitions(List<ObjectNode> calls, Projection keys, SqlTree trees) {
        List<Map<String, JsonNode>> partitions = calls.stream()
                .map(call -> SqlTree.list(call.path("partitions")).stream()
                        .collect(toMap(trees::print, key -> key, (first, again) -> first, TreeMap::new)))
                .map(Collections::unmodifiableMap)
                .toList();
        List<String> shared = new ArrayList<>();
        partitions.get(0).forEach((text, expression) -> {
            if (partitions.stream().allMatch(ofCall -> ofCall.containsKey(text))) {
                String id = keys.add(expression);
                partitions.forEach(ofCall -> Projection.replace(requireNonNull(ofCall.get(text)), id));
                shared.add(id);
            }
        });
        return shared;
    }

    /** A window without an order of its own sees its rows as the sort above it left them. */
    private static void followOrder(ObjectNode call, List<SortKey> order) {
        String frame = call.path("start").asText() + " " + call.path("end").asText();
        boolean whole = frame.equals("UNBOUNDED_PRECEDING CURRENT_ROW_RANGE");
        boolean usesPeers = RANKS.contains(call.path("function_name").asText())
                || !Set.of("NO_OTHER", "CURRENT_ROW")
                        .contains(call.path("exclude_clause").asText("NO_OTHER"))
                || (!whole && (frame.contains("RANGE") || frame.contains("GROUPS")));
        if (!order.isEmpty() && call.path("orders").isEmpty() && !usesPeers) {
            Orders.write(order, call.putArray("orders"));
            if (whole) {
                call.put("end", "UNBOUNDED_FOLLOWING");
            }
        }
    }
}
