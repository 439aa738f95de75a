package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.exchange.Spread;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** UNION ALL, which is only an edge, and INTERSECT and EXCEPT, which need equal rows in one task. */
final class SetOperations {
    private SetOperations() {}

    static PlanReader.Rows read(JsonNode node, List<PlanReader.Rows> children, Operators operators) {
        Map<Integer, String> ids = new TreeMap<>();
        children.get(0).ids().keySet().forEach(position -> ids.put(position, operators.newColumn()));
        List<String> columns = List.copyOf(ids.values());
        List<Flow> flows = new ArrayList<>();
        for (PlanReader.Rows child : children) {
            Map<String, String> renamed = new LinkedHashMap<>();
            ids.forEach((position, id) ->
                    renamed.put(id, Sql.name(requireNonNull(child.ids().get(position)))));
            flows.add(child.flow()
                    .spreadAs(Spread.ANY)
                    .orderedBy(List.of())
                    .project(List.of(), renamed)
                    .pushed());
        }
        String operation =
                node.path("setop_type").asText() + (node.path("setop_all").asBoolean() ? " ALL" : "");
        if (operation.equals("UNION ALL")) {
            List<Flow.Branch> branches =
                    flows.stream().flatMap(flow -> flow.branches().stream()).toList();
            return new PlanReader.Rows(
                    new Flow(
                            branches,
                            Spread.ANY,
                            Wrap.NONE,
                            columns,
                            List.of(),
                            flows.get(0).probe()),
                    ids);
        }
        if (!operation.matches("(INTERSECT|EXCEPT)( ALL)?")) {
            throw new NotSpreadable("its plan has a " + operation + " that is not hashed");
        }
        Function<List<String>, String> select = inputs ->
                inputs.stream().map(input -> "SELECT * FROM " + input).collect(joining(" " + operation + " "));
        List<Spread> spreads = Collections.nCopies(flows.size(), Spread.by(columns));
        return new PlanReader.Rows(
                operators.combine(Outline.Kind.JOIN, flows, spreads, select, columns, List.of()), ids);
    }
}
