package dev.dataflow.runner.source;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import java.util.List;
import java.util.Optional;

/**
 * An input whose contents and schema are fixed for a run. It is stored as JSON in the run's committed program, so it
 * holds plain values only.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "source")
@JsonSubTypes({
    @JsonSubTypes.Type(value = GeneratedSource.class, name = "generate"),
    @JsonSubTypes.Type(value = PacedSource.class, name = "paced"),
    @JsonSubTypes.Type(value = FileSource.class, name = "files"),
    @JsonSubTypes.Type(value = WatchedSource.class, name = "watch"),
    @JsonSubTypes.Type(value = BadRowSource.class, name = "badRows")
})
public interface Source {
    List<Column> columns();

    /** About how many bytes reading all of it handles. */
    long bytes();

    /** The number of tasks beyond which more would get nothing to read. */
    int maxTasks();

    /**
     * This source without parts in which no row meets a condition. The rows that are left still need filtering.
     *
     * @param condition checked SQL over {@link #columns()}, with no volatile function
     */
    default Source narrowed(Database database, String condition) {
        return this;
    }

    /**
     * Prepares to read a share. For any count, the shares hold every row exactly once; a share may be empty.
     *
     * @param wanted some of {@link #columns()}, possibly none
     */
    Scan scan(Database database, List<Column> wanted, Share share);

    /** A share that is ready to be read. */
    interface Scan {
        /** A SELECT with exactly the wanted columns, in their order. It may run more than once. */
        String query();

        /** Called after the rows were read, and before anything computed from them is committed. */
        default void verify() {}

        /** Frees what the scan holds in its database and on local disk. Nothing else may be called afterwards. */
        default void close() {}

        /** If this scan is why a query failed, the failure in words that name file and line. */
        default Optional<Failure> explain(QueryException error) {
            return Optional.empty();
        }
    }
}
