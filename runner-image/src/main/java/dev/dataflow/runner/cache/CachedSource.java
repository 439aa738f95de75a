package dev.dataflow.runner.cache;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.exchange.ExchangeReader;
import dev.dataflow.runner.source.Share;
import dev.dataflow.runner.source.Source;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Pieces of a cached result. They are read as an exchange is, so every type comes back exactly.
 *
 * @param first the number of the first piece
 */
@JsonTypeName("cached")
public record CachedSource(String entry, ResultCache.Slot slot, int first, List<Manifest.Partition> pieces)
        implements Source {
    /** The output of a task that a piece is written as. */
    public static final Assignment.Output AS_OUTPUT = new Assignment.Output(0, Partitioner.REBALANCE, 1);

    @Override
    public List<Column> columns() {
        return pieces.get(0).schema();
    }

    @Override
    public long bytes() {
        return files().mapToLong(Manifest.DataFile::bytes).sum();
    }

    @Override
    public int maxTasks() {
        return (int) Math.max(
                1,
                Math.min(
                        Integer.MAX_VALUE,
                        files().mapToLong(Manifest.DataFile::rows).sum()));
    }

    private Stream<Manifest.DataFile> files() {
        return pieces.stream().flatMap(piece -> piece.files().values().stream());
    }

    @Override
    public Scan scan(Database database, List<Column> wanted, Share share) {
        List<ExchangeReader.Written> written = IntStream.range(0, pieces.size())
                .mapToObj(index -> new ExchangeReader.Written(
                        AS_OUTPUT,
                        new TaskId(1, index),
                        Path.of(entry, Integer.toString(first + index)),
                        pieces.get(index)))
                .toList();
        try {
            String rows = new ExchangeReader(new Volume(), share, written).query(AS_OUTPUT.link());
            return () -> Sql.select(Column.names(wanted).stream().map(Sql::name).toList(), "(" + rows + ")");
        } catch (DataflowException lost) {
            throw new DataflowException(
                    FailureCode.INPUT_CHANGED, "its cached rows have been removed or damaged; run the job again");
        }
    }
}
