package dev.dataflow.runner.step;

import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.source.Source;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A step whose SQL binds.
 *
 * @param columns of its output; for a sink, of what it gets
 * @param sql a SELECT over the stand-ins of {@code inputs}; for keyBy, with the keys after the columns
 * @param inputs the steps that the SQL reads; an aggregate reads past its keyBy
 */
public record BoundStep(
        PipelineStep step,
        List<Column> columns,
        List<String> inputs,
        @Nullable String sql,
        @Nullable Source source) {

    private static final String STAND_IN = "#step:";

    public String name() {
        return step.name();
    }

    /** The name of the empty table that has a step's columns. */
    public static String standIn(String step) {
        return STAND_IN + step;
    }

    /** The step that a table stands in for. */
    public static Optional<String> stepOf(String table) {
        return table.startsWith(STAND_IN) ? Optional.of(table.substring(STAND_IN.length())) : Optional.empty();
    }
}
