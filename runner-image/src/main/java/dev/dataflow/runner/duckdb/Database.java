package dev.dataflow.runner.duckdb;

import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Supplier;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.jspecify.annotations.Nullable;

/** One in-memory DuckDB, set up so that nothing depends on the machine. Errors are {@link QueryException}s. */
public final class Database implements AutoCloseable {
    /** Optimisers that crash DuckDB 2.0 on a Parquet scan with a filter on file_row_number, as shares of a file have. */
    public static final String BROKEN_OPTIMISERS = "late_materialization,top_n_window_elimination";

    private final Connection connection;
    private final Path spill;
    private volatile @Nullable Statement running;
    private volatile boolean cancelled;
    private volatile long clock;
    private @Nullable TableFunctions tableFunctions;

    /** Reads one row of a result. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public Database(Budget budget, String timeZone) {
        spill = budget.spill();
        Properties settings = new Properties();
        settings.setProperty("memory_limit", budget.memoryBytes() + "B");
        settings.setProperty("threads", Integer.toString(budget.threads()));
        settings.setProperty("temp_directory", budget.spill().toString());
        // Row groups that are read ahead cannot spill, and take the memory that a sort has been promised.
        settings.setProperty("read_ahead_depth", "0");
        settings.setProperty("disabled_optimizers", BROKEN_OPTIMISERS);
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        try {
            connection = new DuckDBDriver().connect("jdbc:duckdb:", settings);
        } catch (SQLException e) {
            throw QueryException.of(e);
        }
        // The steps of a chain nest in one query.
        execute(
                "SET max_expression_depth = 10000; SET errors_as_json = true; SET Calendar = 'gregorian'; SET TimeZone = "
                        + Sql.text(timeZone));
    }

    /** Loads DuckDB's library on another thread, while this one does other work. */
    public static void preload() {
        Thread loader = new Thread(() -> {
            try {
                Class.forName("org.duckdb.DuckDBNative");
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException(e);
            }
        });
        loader.setDaemon(true);
        loader.start();
    }

    public void execute(String sql) {
        try (Statement statement = statement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw QueryException.of(e);
        }
    }

    /** Runs a statement that changes or copies rows, and returns how many. */
    public long update(String sql) {
        try (Statement statement = statement()) {
            return statement.executeLargeUpdate(sql);
        } catch (SQLException e) {
            throw QueryException.of(e);
        }
    }

    public <T> List<T> query(String sql, RowReader<T> reader) {
        try (Statement statement = statement();
                ResultSet result = statement.executeQuery(sql)) {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(reader.read(result));
            }
            return rows;
        } catch (SQLException e) {
            throw QueryException.of(e);
        }
    }

    /** The first column of every row. */
    public List<String> strings(String sql) {
        return query(sql, row -> row.getString(1));
    }

    /** Binds a query without running it. */
    public List<Column> describe(String query) {
        return query("DESCRIBE " + query, row -> new Column(row.getString(1), row.getString(2)));
    }

    /** Ends the running statement, from any thread, and refuses those after it. */
    public void cancel() {
        cancelled = true;
        Statement statement = running;
        try {
            if (statement != null && !statement.isClosed()) {
                statement.cancel();
            }
        } catch (SQLException e) {
            throw QueryException.of(e);
        }
    }

    /** Adds a table function without parameters or data from its binding, whose rows come from Java. */
    public synchronized TableFunctions.Registered register(DuckDBTableFunction<?, ?, ?> function) {
        if (tableFunctions == null) {
            tableFunctions = new TableFunctions();
            try (DuckDBTableFunctionBuilder builder = DuckDBFunctions.tableFunction()) {
                builder.withName(TableFunctions.NAME)
                        .withParameter(DuckDBColumnType.BIGINT)
                        .withFunction(tableFunctions)
                        .register(connection);
            } catch (SQLException e) {
                throw QueryException.of(e);
            }
        }
        return tableFunctions.add(function);
    }

    /** Adds a function without parameters, which gives the microseconds of {@link #setClock}, and is never folded away. */
    void addClock(String name) {
        try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
            Supplier<Long> micros = () -> clock;
            builder.withName(name)
                    .withReturnType(Long.class)
                    .withFunction(micros)
                    .withVolatile()
                    .register(connection);
        } catch (SQLException e) {
            throw QueryException.of(e);
        }
    }

    public void setClock(Instant now) {
        clock = ChronoUnit.MICROS.between(Instant.EPOCH, now);
    }

    private Statement statement() throws SQLException {
        if (cancelled) {
            throw new SQLException("cancelled");
        }
        Statement statement = connection.createStatement();
        running = statement;
        return statement;
    }

    public String version() {
        return strings("SELECT version()").get(0);
    }

    @Override
    public void close() {
        try {
            connection.close();
            new Volume().removeTree(spill);
        } catch (SQLException e) {
            throw QueryException.of(e);
        }
    }
}
