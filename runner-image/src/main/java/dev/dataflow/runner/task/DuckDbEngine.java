package dev.dataflow.runner.task;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.duckdb.Budget;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.exchange.ExchangeReader;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.sink.SinkFiles;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.source.Unbounded;
import dev.dataflow.runner.volume.DataPaths;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Computes in an embedded DuckDB, which is opened when it is first needed. */
public final class DuckDbEngine implements Engine {
    private final Volume volume;
    private final Budget budget;
    private final Runnable onFirstQuery;
    private volatile @Nullable Database database;
    private volatile boolean cancelled;

    /**
     * Makes one attempt's engine.
     *
     * @param onFirstQuery told when DuckDB has answered for the first time
     */
    public DuckDbEngine(Volume volume, Budget budget, Runnable onFirstQuery) {
        this.volume = volume;
        this.budget = budget;
        this.onFirstQuery = onFirstQuery;
    }

    @Override
    public Program plan(Assignment.Plan plan, Map<String, SinkTarget> targets, DataPaths paths, ResultCache cache) {
        return Planner.plan(plan, targets, database(plan.timeZone()), paths, cache);
    }

    @Override
    public void prepare(Program program) {
        String build = RunnerBuild.of(database(program.timeZone()));
        if (!program.build().equals(build)) {
            throw new DataflowException(
                    FailureCode.INPUT_CHANGED,
                    "the run was planned by runner " + program.build() + ", but this is " + build
                            + "; run the job again");
        }
    }

    @Override
    public Chain chain(Task task) {
        return new OperatorChain(database(task.program().timeZone()), volume, task);
    }

    @Override
    public Unbounded.Enumerator enumerate(Program program, Unbounded source, @Nullable JsonNode position) {
        return source.open(database(program.timeZone()), position);
    }

    @Override
    public List<Manifest.Staged> stage(
            Program program,
            Body.Write sink,
            List<Map.Entry<Path, Manifest.Partition>> parts,
            Scratch scratch,
            Path parent,
            String stem) {
        return new SinkFiles(sink.target(), scratch, database(program.timeZone()), volume)
                .write(ExchangeReader.whole(parts, volume), sink.partitionBy(), false, parent, stem);
    }

    @Override
    public void cancel() {
        cancelled = true;
        Database opened = database;
        if (opened != null) {
            opened.cancel();
        }
    }

    @Override
    public void close() {
        Database opened = database;
        if (opened != null) {
            opened.close();
        }
    }

    private Database database(String timeZone) {
        Database opened = database;
        if (opened == null) {
            opened = new Database(budget, timeZone);
            database = opened;
            onFirstQuery.run();
        }
        if (cancelled) {
            opened.cancel();
        }
        return opened;
    }
}
