package dev.dataflow.runner.commit;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.List;

/** Writes Parquet files that are known to be whole: DuckDB's writer neither syncs them nor checks their close. */
public final class ParquetFiles {
    /** A row group is buffered whole, and cannot spill. DuckDB would bound only its rows, however wide they are. */
    private static final String ROW_GROUPS = "ROW_GROUP_SIZE_BYTES '24MB'";

    private ParquetFiles() {}

    /**
     * Runs a COPY, and gives the files that it made.
     *
     * @param options further ones, each after a comma
     * @param base what the files' paths are relative to
     */
    public static List<Manifest.DataFile> write(
            String query, Path target, String options, Path base, Database database, Volume volume) {
        List<Manifest.DataFile> files = database.query(
                "COPY (" + query + ") TO " + Sql.text(target.toString()) + " (FORMAT parquet, RETURN_STATS, "
                        + ROW_GROUPS + options + ")",
                row -> new Manifest.DataFile(
                        base.relativize(Path.of(row.getString(1))).toString(), row.getLong(2), row.getLong(3)));
        for (Manifest.DataFile file : files) {
            Path path = base.resolve(file.path());
            volume.sync(path);
            if (volume.size(path) != file.bytes()) {
                throw new DataflowException(
                        FailureCode.STORAGE_ERROR, path + " is shorter than what was written to it");
            }
        }
        return files;
    }
}
