package dev.dataflow.runner.step;

import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.Source;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A step whose SQL binds.
 *
 * @param columns of its output; for a sink, of what it gets
 * @param inputs the steps that the SQL reads; an aggregate or a distinct reads past its keyBy and its window
 * @param sql a SELECT over the stand-ins of {@code inputs}; for keyBy, with the keys after the columns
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

    public Operation operation() {
        return step.operation();
    }

    /** The name of the table that has a step's columns while the job is planned. */
    public static String standIn(String step) {
        return STAND_IN + step;
    }

    /** The step that a table stands in for. */
    public static Optional<String> stepOf(String table) {
        return table.startsWith(STAND_IN) ? Optional.of(table.substring(STAND_IN.length())) : Optional.empty();
    }

    static String rowsOf(String step) {
        return "SELECT * FROM " + Sql.name(standIn(step));
    }

    /** An item of a FROM clause, under the step's name. The subquery hides the stand-in's rowid. */
    String asTable() {
        return "(" + rowsOf(name()) + ") AS " + Sql.name(name());
    }
}
