package dev.dataflow.runner.step;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.spec.Limits;
import dev.dataflow.model.spec.Read;
import dev.dataflow.model.spec.Step;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.source.FileSources;
import dev.dataflow.runner.source.GeneratedSource;
import dev.dataflow.runner.source.Source;
import dev.dataflow.runner.volume.DataPaths;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The forward pass: pins each source, and binds each step's SQL over empty tables that stand in for its inputs. */
public final class Binder {
    private final Database database;
    private final DataPaths paths;
    private final Pipeline pipeline;
    private final Map<String, BoundStep> bound = new LinkedHashMap<>();

    private Binder(Database database, DataPaths paths, Pipeline pipeline) {
        this.database = database;
        this.paths = paths;
        this.pipeline = pipeline;
    }

    /** Gives the steps by name, in the pipeline's order, and leaves their stand-ins in the database. */
    public static Map<String, BoundStep> bind(Pipeline pipeline, Database database, DataPaths paths) {
        Binder binder = new Binder(database, paths, pipeline);
        // Syntax comes first, since pinning a source may take long, or find nothing.
        pipeline.steps().forEach(step -> inStep(step.name(), () -> Clause.check(step, new SqlTree(database))));
        for (PipelineStep step : pipeline.steps()) {
            binder.bound.put(step.name(), inStep(step.name(), () -> binder.bind(step)));
        }
        return binder.bound;
    }

    /** Runs work that plans a step. Whatever DuckDB refuses then is a fault of that step's SQL. */
    public static <T> T inStep(String step, Supplier<T> work) {
        try {
            return DataflowException.inStep(step, work);
        } catch (QueryException e) {
            throw new DataflowException(e.failure().inStep(step));
        }
    }

    private BoundStep bind(PipelineStep step) {
        return switch (step.operation()) {
            case READ -> source(step, FileSources.pin(step.value(Read.class), paths, database));
            case GENERATE ->
                source(step, new GeneratedSource(step.value(Step.Generate.class).rows()));
            case MAP, FLAT_MAP -> select(step, input(step), sql -> sql.map(step.value(String.class)));
            case EXTEND -> select(step, input(step), sql -> sql.extend(step.value(String.class)));
            case FILTER -> select(step, input(step), sql -> sql.filter(step.value(String.class)));
            case SORT -> select(step, input(step), sql -> sql.sort(step.value(String.class)));
            case LIMIT -> select(step, input(step), sql -> sql.limit(step.value(Long.class)));
            case AGGREGATE -> aggregate(step);
            case UNION -> union(step);
            case KEY_BY -> passOn(step, new StepSql(database, input(step)).keyBy(step.value(String.class)));
            case REBALANCE -> passOn(step, null);
            case WRITE, TAKE -> new BoundStep(step, input(step).columns(), step.inputs(), null, null);
        };
    }

    private BoundStep input(PipelineStep step) {
        return requireNonNull(bound.get(step.inputs().get(0)));
    }

    private BoundStep source(PipelineStep step, Source source) {
        return new BoundStep(step, standIn(step, Sql.empty(source.columns())), List.of(), null, source);
    }

    private BoundStep select(PipelineStep step, BoundStep input, Function<StepSql, String> template) {
        String sql = template.apply(new StepSql(database, input));
        return new BoundStep(step, standIn(step, sql), List.of(input.name()), sql, null);
    }

    private BoundStep aggregate(PipelineStep step) {
        Optional<PipelineStep> keyBy = pipeline.keyOf(step);
        String keys = keyBy.map(key -> key.value(String.class)).orElse(null);
        return select(step, input(keyBy.orElse(step)), sql -> sql.aggregate(keys, step.value(String.class)));
    }

    private BoundStep union(PipelineStep step) {
        List<BoundStep> inputs = step.inputs().stream()
                .map(name -> requireNonNull(bound.get(name)))
                .toList();
        List<Column> columns =
                standIn(step, step.inputs().stream().map(Binder::rowsOf).collect(joining(" UNION ALL BY NAME ")));
        Columns.requireAgreement(columns, inputs);
        return new BoundStep(step, columns, step.inputs(), null, null);
    }

    private BoundStep passOn(PipelineStep step, @Nullable String sql) {
        return new BoundStep(step, standIn(step, rowsOf(step.inputs().get(0))), step.inputs(), sql, null);
    }

    private static String rowsOf(String step) {
        return "SELECT * FROM " + Sql.name(BoundStep.standIn(step));
    }

    /** Makes the step's stand-in from its query, so that collations carry over too, and gives its columns. */
    private List<Column> standIn(PipelineStep step, String query) {
        List<Column> columns = database.describe(query);
        if (columns.size() > Limits.COLUMNS) {
            throw new DataflowException(
                    FailureCode.INVALID_JOB,
                    "it has " + columns.size() + " columns, and the limit is " + Limits.COLUMNS);
        }
        Columns.refuseDuplicates(columns);
        database.execute(
                "CREATE TEMP TABLE " + Sql.name(BoundStep.standIn(step.name())) + " AS " + query + " WITH NO DATA");
        return columns;
    }
}
