package dev.dataflow.runner.duckdb;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.duckdb.DuckDBDriver;

/** One in-memory DuckDB, set up so that nothing depends on the machine. Errors are {@link QueryException}s. */
public final class Database implements AutoCloseable {
    private final Connection connection;

    /** Reads one row of a result. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public Database(Budget budget, String timeZone) {
        Properties settings = new Properties();
        settings.setProperty("memory_limit", budget.memoryBytes() + "B");
        settings.setProperty("threads", Integer.toString(budget.threads()));
        settings.setProperty("temp_directory", budget.spill().toString());
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        try {
            connection = new DuckDBDriver().connect("jdbc:duckdb:", settings);
        } catch (SQLException e) {
            throw QueryException.of(e);
        }
        execute("SET errors_as_json = true; SET Calendar = 'gregorian'; SET TimeZone = " + Sql.text(timeZone));
    }

    public void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw QueryException.of(e);
        }
    }

    /** Runs a statement that changes or copies rows, and returns how many. */
    public long update(String sql) {
        try (Statement statement = connection.createStatement()) {
            return statement.executeLargeUpdate(sql);
        } catch (SQLException e) {
            throw QueryException.of(e);
        }
    }

    public <T> List<T> query(String sql, RowReader<T> reader) {
        try (Statement statement = connection.createStatement();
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

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw QueryException.of(e);
        }
    }
}
