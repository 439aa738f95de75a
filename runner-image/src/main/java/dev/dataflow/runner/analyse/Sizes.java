package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;

import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.Source;
import dev.dataflow.runner.source.Unbounded;
import dev.dataflow.runner.step.BoundStep;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Tells DuckDB's optimiser about how large each step's output is, from the bytes of its sources.
 */
final class Sizes {
    /** The rows of the largest stand-in. The others get their share, which is all that the join order needs. */
    private static final int LARGEST_STAND_IN = 100_000;

    private Sizes() {}

    /** Fills the stand-ins that are joined with rows of NULLs, in proportion to the rows that they stand for. */
    static void showToOptimiser(Map<String, BoundStep> steps, Database database) {
        Map<String, Double> rows = new HashMap<>();
        Set<String> joined = new LinkedHashSet<>();
        for (BoundStep step : steps.values()) {
            Source source = step.source();
            rows.put(
                    step.name(),
                    source != null
                            ? (source instanceof Unbounded ? Long.MAX_VALUE : (double) source.bytes())
                                    / Math.max(1, step.columns().size())
                            : step.inputs().stream()
                                    .mapToDouble(input -> requireNonNull(rows.get(input)))
                                    .sum());
            if (step.sql() != null && step.inputs().size() > 1) {
                joined.addAll(step.inputs());
            }
        }
        double most = joined.stream()
                .mapToDouble(step -> requireNonNull(rows.get(step)))
                .max()
                .orElse(0);
        for (String step : joined) {
            long share = (long)
                    Math.ceil(requireNonNull(rows.get(step)) * Math.min(1, LARGEST_STAND_IN / Math.max(1, most)));
            String first = requireNonNull(steps.get(step)).columns().stream()
                    .findFirst()
                    .map(Column::name)
                    .orElse("#row");
            database.execute("INSERT INTO " + Sql.name(BoundStep.standIn(step)) + " (" + Sql.name(first)
                    + ") SELECT NULL FROM range(" + share + ")");
        }
    }
}
