package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.exchange.Spread;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.step.BoundStep;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A step that is not spread: all its input is gathered, and one task runs its SQL as it stands. */
final class OpaqueStep {
    private final Operators operators;
    private final Collations collations;
    private final Map<String, BoundStep> steps;

    OpaqueStep(Operators operators, Database database, Map<String, BoundStep> steps) {
        this.operators = operators;
        this.collations = new Collations(database);
        this.steps = steps;
    }

    PlanReader.Rows add(BoundStep step, Export export, Function<String, PlanReader.Rows> inputs, String reason) {
        Map<Integer, String> ids = new TreeMap<>();
        IntStream.range(0, Math.max(1, export.outputs().size()))
                .forEach(index -> ids.put(index, operators.newColumn()));
        List<String> columns = List.copyOf(ids.values());
        String result = "(" + export.sql() + ") AS result(" + Sql.names(columns) + ")";
        List<String> names = List.copyOf(export.reads().keySet());
        List<PlanReader.Rows> rows = names.stream().map(inputs).toList();
        boolean ordered = step.operation() == Operation.SORT
                || step.operation() == Operation.SQL
                || (step.operation() != Operation.AGGREGATE
                        && rows.stream().anyMatch(input -> !input.flow().order().isEmpty()));
        // Numbering the result keeps whatever order DuckDB gives it.
        List<SortKey> order = ordered ? List.of(new SortKey(operators.newColumn(), false, false)) : List.of();
        String numbering =
                ordered ? ", " + Sql.as("row_number() OVER ()", order.get(0).column()) : "";
        Function<List<String>, String> sql = ports -> {
            StringJoiner with = new StringJoiner(", ", "WITH ", " ").setEmptyValue("");
            for (String input : step.inputs()) {
                int port = names.indexOf(input);
                // The optimiser has found that the result does not depend on an input that has no port.
                with.add(
                        port < 0
                                ? standIn(input, Map.of(), "range(0)")
                                : standIn(
                                        input,
                                        rows.get(port).ids(),
                                        "(SELECT * FROM " + ports.get(port)
                                                + SortKey.orderBy(
                                                        rows.get(port).flow().order()) + ")"));
            }
            // In a subquery, since a task puts a WITH of its own before an operator's SQL.
            return "SELECT * FROM (" + with + "SELECT *" + numbering + " FROM " + result + ")";
        };
        int id = operators.add(
                Outline.Kind.OPAQUE,
                rows.stream().map(PlanReader.Rows::flow).toList(),
                Collections.nCopies(rows.size(), Spread.GATHERED),
                sql,
                new Body.Opaque(reason));
        return new PlanReader.Rows(Flow.of(id, columns, order, ""), ids);
    }

    /** An item of a WITH: an input under its own names and collations, with NULL for each column that is not read. */
    private String standIn(String step, Map<Integer, String> ids, String from) {
        Map<Integer, String> models = collations.models(Sql.name(BoundStep.standIn(step)));
        List<String> items = new ArrayList<>();
        for (Column column : requireNonNull(steps.get(step)).columns()) {
            String id = ids.get(items.size());
            String value = id == null ? Sql.cast("NULL", column.type()) : Sql.name(id);
            String model = models.get(items.size());
            items.add(Sql.as(model == null ? value : Collations.like(value, model), column.name()));
        }
        // EXCEPT and INTERSECT take a collation from their right side only if that is stored.
        return Sql.name(BoundStep.standIn(step)) + (models.isEmpty() ? " AS (" : " AS MATERIALIZED (")
                + Sql.select(items, from) + ")";
    }
}
