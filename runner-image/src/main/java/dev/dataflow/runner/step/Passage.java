package dev.dataflow.runner.step;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.runner.duckdb.SqlTree;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What becomes of a source's columns in the steps below it, as far as their text tells. */
record Passage(Pipeline pipeline, SqlTree trees) {
    /** Whether a column that no step names would have a say in what is written, as it has below a filter or a star. */
    boolean isOpenFrom(PipelineStep source) {
        Set<String> carrying = new HashSet<>(Set.of(source.name()));
        for (PipelineStep step : pipeline.steps()) {
            if (step.inputs().stream().noneMatch(carrying::contains)) {
                continue;
            }
            Optional<JsonNode> tree = tree(step);
            if (step.operation() == Operation.WRITE
                    || (step.operation() == Operation.DISTINCT
                            && pipeline.keyOf(step).isEmpty())
                    || tree.filter(sql -> usesWholeRows(sql, step)).isPresent()) {
                return true;
            }
            if (step.operation() == Operation.EXTEND
                    || tree.map(Passage::hasStar).orElse(true)) {
                carrying.add(step.name());
            }
        }
        return false;
    }

    /** One of the columns of an expression to which a step gives another value. */
    Optional<String> changedBy(PipelineStep step, String expression) {
        Set<String> read = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        SqlTree.objects(Clause.EXPRESSION.parse(Clauses.terminated(expression), trees))
                .forEach(node -> read.addAll(namesIn(node)));
        return tree(step).stream()
                .flatMap(sql -> SqlTree.objects(sql).stream())
                .flatMap(Passage::defined)
                .filter(read::contains)
                .findFirst();
    }

    private Optional<JsonNode> tree(PipelineStep step) {
        return switch (step.operation()) {
            case MAP, EXTEND, FLAT_MAP, AGGREGATE ->
                Optional.of(Clause.SELECT_LIST.parse(Clauses.terminated(step.value(String.class)), trees));
            case SQL -> Optional.of(trees.parse(Clauses.terminated(step.value(String.class))));
            default -> Optional.empty();
        };
    }

    private static Stream<String> defined(JsonNode node) {
        if (SqlTree.is(node, "STAR")) {
            return Stream.concat(
                            SqlTree.list(node.path("replace_list")).stream().map(entry -> entry.path("key")),
                            SqlTree.list(node.path("rename_list")).stream().map(entry -> entry.path("value")))
                    .map(JsonNode::asText);
        }
        List<String> names = namesIn(node);
        return Stream.of(node.path("alias").asText())
                .filter(alias -> node.has("class")
                        && (names.isEmpty() || !names.get(names.size() - 1).equalsIgnoreCase(alias)));
    }

    /** The parts of a column's name, if the node is one. */
    private static List<String> namesIn(JsonNode node) {
        return SqlTree.list(node.path("column_names")).stream()
                .map(JsonNode::asText)
                .toList();
    }

    /** A table's name stands for its row, and COLUMNS may put all columns into one value. */
    private static boolean usesWholeRows(JsonNode tree, PipelineStep step) {
        Set<String> tables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        tables.addAll(step.inputs());
        SqlTree.objects(tree).stream()
                .filter(node -> !node.has("class"))
                .forEach(table -> tables.addAll(List.of(
                        table.path("alias").asText(), table.path("table_name").asText())));
        return SqlTree.objects(tree).stream()
                .anyMatch(node -> node.path("columns").asBoolean()
                        || (namesIn(node).size() == 1
                                && tables.contains(namesIn(node).get(0))));
    }

    private static boolean hasStar(JsonNode tree) {
        return SqlTree.is(tree, "STAR")
                || (!tree.path("function_name").asText().equalsIgnoreCase("count")
                        && SqlTree.list(tree).stream().anyMatch(Passage::hasStar));
    }
}
