package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.Spread;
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
    private final SqlTree trees;
    private final Map<String, BoundStep> steps;

    OpaqueStep(Operators operators, Database database, Map<String, BoundStep> steps) {
        this.operators = operators;
        this.trees = new SqlTree(database);
        this.steps = steps;
    }

    PlanReader.Rows add(BoundStep step, Export export, Function<String, PlanReader.Rows> inputs, String reason) {
        Map<Integer, String> ids = new TreeMap<>();
        IntStream.range(0, Math.max(1, export.outputs().size()))
                .forEach(index -> ids.put(index, operators.newColumn()));
        List<String> columns = List.copyOf(ids.values());
        String result = "(" + sql(export) + ") AS result(" + Sql.names(columns) + ")";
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
            for (int i = 0; i < names.size(); i++) {
                String table = standIn(requireNonNull(steps.get(names.get(i))), rows.get(i), ports.get(i));
                with.add(Sql.name(BoundStep.standIn(names.get(i))) + " AS (" + table + ")");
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

    /** The exported plan if there is one, since that spells out collations, which an exchange does not carry. */
    private String sql(Export export) {
        if (export.tree() == null) {
            return export.sql();
        }
        ObjectNode tree = export.tree().deepCopy();
        for (ObjectNode node : SqlTree.objects(tree)) {
            String table = node.path("table_name").asText();
            if (BoundStep.stepOf(table).isPresent()) {
                node.put("catalog_name", "").put("schema_name", "");
                node.putObject("qualified_name").putArray("path").add(table);
            }
        }
        return trees.printQuery(tree);
    }

    /** The input under its own names, with NULL for each column that is not read. */
    private static String standIn(BoundStep step, PlanReader.Rows input, String from) {
        List<String> items = new ArrayList<>();
        for (Column column : step.columns()) {
            String id = input.ids().get(items.size());
            items.add(Sql.as(id == null ? Sql.cast("NULL", column.type()) : Sql.name(id), column.name()));
        }
        return Sql.select(
                items, "(SELECT * FROM " + from + SortKey.orderBy(input.flow().order()) + ")");
    }
}
