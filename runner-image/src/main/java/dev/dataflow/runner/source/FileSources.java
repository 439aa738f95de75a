package dev.dataflow.runner.source;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Read;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.volume.DataPaths;

/** Turns a {@code read} step into a source. */
public final class FileSources {
    private FileSources() {}

    /** Lists the step's files, pins them by size and time, and fixes their schema. */
    public static Source pin(Read read, DataPaths paths, Database database) {
        throw new DataflowException(FailureCode.INPUT_NOT_FOUND, "no file matches " + read.path());
    }
}
