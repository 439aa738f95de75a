package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Path;

/** A folder of files that a workload reads: a TPC-H table, events, or data made from those. */
sealed interface Input permits TpchInput, EventInput, DerivedInput {
    /** The name of its folder, and of its view in the peers' SQL. */
    String name();

    /** {@code parquet}, {@code csv} or {@code json}. */
    String format();

    /** Writes its files into an empty folder. */
    void generate(Path folder, DataCache cache) throws IOException, InterruptedException;

    /** The statement that shows its files to DuckDB. */
    default String duckDbView(Path folder) throws IOException {
        return "CREATE VIEW " + Duck.name(name()) + " AS FROM " + Duck.scan(folder, format(), false);
    }
}
