package dev.dataflow.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** An in-memory DuckDB with its default settings, and the quoting of its SQL. */
final class Duck implements AutoCloseable {
    private final DuckDBConnection connection;

    /** @param scratch a folder under which it may spill */
    Duck(Path scratch) {
        try {
            connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", new Properties());
        } catch (SQLException e) {
            throw failure(e);
        }
        execute("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'; SET temp_directory = "
                + text(scratch.resolve(".spill-" + UUID.randomUUID())));
    }

    static String name(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    static String text(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }

    /** A table function over the data files of a folder, in the order of their names. */
    static String scan(Path folder, String format, boolean partitioned) throws IOException {
        List<Path> files = Folders.dataFiles(folder);
        if (files.isEmpty()) {
            throw new BenchException("There are no data files in " + folder);
        }
        return "read_%s([%s], hive_partitioning = %s)"
                .formatted(format, files.stream().map(Duck::text).collect(joining(", ")), partitioned);
    }

    void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Every value as text. */
    List<List<String>> query(String sql) {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(Objects.requireNonNullElse(result.getString(column), "NULL"));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    DuckDBAppender appender(String table) throws SQLException {
        return connection.createAppender(DuckDBConnection.DEFAULT_SCHEMA, table);
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private static BenchException failure(SQLException e) {
        return new BenchException("DuckDB: " + e.getMessage(), e);
    }
}
