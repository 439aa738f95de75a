package dev.dataflow.runner.duckdb;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/**
 * Table functions that come and go. DuckDB cannot remove a function, so it knows only this one, whose parameter picks
 * among them.
 */
public final class TableFunctions implements DuckDBTableFunction<DuckDBTableFunction<?, ?, ?>, Object, Object> {
    static final String NAME = "dataflow_read";
    private final Map<Long, DuckDBTableFunction<?, ?, ?>> functions = new ConcurrentHashMap<>();
    private final AtomicLong ids = new AtomicLong();

    /** A function that queries can call until it is removed. */
    public record Registered(String call, Runnable remove) {}

    TableFunctions() {}

    Registered add(DuckDBTableFunction<?, ?, ?> function) {
        long id = ids.incrementAndGet();
        functions.put(id, function);
        return new Registered(NAME + "(" + id + ")", () -> functions.remove(id));
    }

    @Override
    public DuckDBTableFunction<?, ?, ?> bind(DuckDBTableFunctionBindInfo info) throws Exception {
        DuckDBTableFunction<?, ?, ?> function =
                functions.get(info.getParameter(0).getLong());
        if (function == null) {
            throw new IllegalStateException("the scan has been closed");
        }
        function.bind(info);
        return function;
    }

    @Override
    public Object init(DuckDBTableFunctionInitInfo info) throws Exception {
        return info.<DuckDBTableFunction<?, ?, ?>>getBindData().init(info);
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo call, DuckDBDataChunkWriter output) throws Exception {
        return call.<DuckDBTableFunction<?, ?, ?>>getBindData().apply(call, output);
    }
}
