package dev.dataflow.runner.step;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.runner.duckdb.SqlTree;
import java.util.HashSet;
import java.util.Set;

/** Whether the columns of a step that no other names still come out in a sink, as they do below a filter or a star. */
record Passage(Pipeline pipeline, SqlTree trees) {
    boolean isOpenFrom(PipelineStep source) {
        Set<String> carrying = new HashSet<>(Set.of(source.name()));
        for (PipelineStep step : pipeline.steps()) {
            if (step.inputs().stream().anyMatch(carrying::contains) && passesAll(step)) {
                if (step.operation() == Operation.WRITE) {
                    return true;
                }
                carrying.add(step.name());
            }
        }
        return false;
    }

    private boolean passesAll(PipelineStep step) {
        return switch (step.operation()) {
            case MAP, FLAT_MAP, AGGREGATE ->
                hasStar(Clause.SELECT_LIST.parse(Clauses.terminated(step.value(String.class)), trees));
            case SQL -> hasStar(trees.parse(Clauses.terminated(step.value(String.class))));
            default -> true;
        };
    }

    private static boolean hasStar(JsonNode tree) {
        return SqlTree.is(tree, "STAR")
                || (!tree.path("function_name").asText().equalsIgnoreCase("count")
                        && SqlTree.list(tree).stream().anyMatch(Passage::hasStar));
    }
}
