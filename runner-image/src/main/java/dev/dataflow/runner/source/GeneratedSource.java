package dev.dataflow.runner.source;

import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import java.util.List;

/** The numbers from 0, as the column {@code id}. */
public record GeneratedSource(long rows) implements Source {
    @Override
    public List<Column> columns() {
        return List.of(new Column("id", "BIGINT"));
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
                Column.names(wanted), "range(" + share.start(rows) + ", " + share.end(rows) + ") AS generated(id)");
    }
}
