package dev.dataflow.runner.task;

import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import java.util.Optional;

/** Rows that a task keeps from one segment to a later one, in a table that can spill. */
final class HeldRows {
    private final Database database;
    private final String table;
    private boolean exists;
    private long rows;

    HeldRows(Database database, String name) {
        this.database = database;
        this.table = Sql.name("#held " + name);
    }

    /** Adds the rows of a query, and gives their number. */
    long add(String query) {
        // An exchange without rows does not know all of its types.
        long added = database.update(
                (rows == 0 ? "CREATE OR REPLACE TEMP TABLE " + table + " AS " : "INSERT INTO " + table + " ") + query);
        exists = true;
        rows += added;
        return added;
    }

    long rows() {
        return rows;
    }

    /** The table's name, if a query has been added, with rows or without. */
    Optional<String> table() {
        return Optional.of(table).filter(name -> exists);
    }

    void clear() {
        if (exists) {
            database.execute("DROP TABLE " + table);
        }
        exists = false;
        rows = 0;
    }
}
