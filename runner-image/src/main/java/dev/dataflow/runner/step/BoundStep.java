package dev.dataflow.runner.step;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.Source;
import dev.dataflow.runner.source.Unbounded;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A step whose SQL binds.
 *
 * @param columns of its output; for a sink, of what it gets
 * @param inputs the steps that the SQL reads; an aggregate or a distinct reads past its keyBy and its window
 * @param sql a SELECT over the stand-ins of {@code inputs}; for keyBy, with the keys after the columns. On a stream,
 *     a window has SQL of its own, which the aggregate reads, and a distinct gives its keys and its time after the columns.
 * @param eventTime of a source, an expression over its columns that gives microseconds since the epoch
 */
public record BoundStep(
        PipelineStep step,
        List<Column> columns,
        List<String> inputs,
        @Nullable String sql,
        @Nullable Source source,
        @Nullable String eventTime) {
    /** The name of the first hidden column that holds a key. */
    public static final String FIRST_KEY = "#key0";

    private static final String STAND_IN = "#step:";

    public BoundStep(
            PipelineStep step,
            List<Column> columns,
            List<String> inputs,
            @Nullable String sql,
            @Nullable Source source) {
        this(step, columns, inputs, sql, source, null);
    }

    /** The sources from which rows come to it, given all steps above it. */
    public List<BoundStep> sources(Map<String, BoundStep> steps) {
        Map<String, BoundStep> reached = new LinkedHashMap<>();
        Deque<BoundStep> open = new ArrayDeque<>(List.of(this));
        while (!open.isEmpty()) {
            BoundStep next = open.remove();
            if (reached.put(next.name(), next) == null) {
                next.inputs.forEach(input -> open.add(requireNonNull(steps.get(input))));
            }
        }
        return reached.values().stream().filter(above -> above.source != null).toList();
    }

    public boolean isUnbounded(Map<String, BoundStep> steps) {
        return sources(steps).stream().anyMatch(above -> above.source instanceof Unbounded);
    }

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
