package dev.dataflow.runner.source;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Step;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import java.util.List;

/** Consecutive numbers, as the column {@code id}. */
public record GeneratedSource(long first, long rows) implements Source {
    static final List<Column> COLUMNS = List.of(new Column("id", "BIGINT"));

    /** The numbers from 0. */
    public GeneratedSource(long rows) {
        this(0, rows);
    }

    /** The source of a step, which is {@link Unbounded} if that has a rate. */
    public static Source of(Step.Generate step) {
        if (step.rowsPerSecond() != null) {
            return new PacedSource(step.rowsPerSecond(), requireNonNullElse(step.rows(), Long.MAX_VALUE));
        }
        if (step.rows() == null) {
            throw new DataflowException(FailureCode.INVALID_JOB, "generate needs rows, rowsPerSecond or both");
        }
        return new GeneratedSource(step.rows());
    }

    @Override
    public List<Column> columns() {
        return COLUMNS;
    }

    @Override
    public long bytes() {
        return rows * Long.BYTES;
    }

    @Override
    public int maxTasks() {
        return (int) Math.max(1, Math.min(rows, Integer.MAX_VALUE));
    }

    @Override
    public Scan scan(Database database, List<Column> wanted, Share share) {
        return () -> Sql.select(
                Column.names(wanted),
                "range(" + (first + share.start(rows)) + ", " + (first + share.end(rows)) + ") AS generated(id)");
    }
}
