package dev.dataflow.runner.step;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.GraphRules;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.spec.Join;
import dev.dataflow.model.spec.Limits;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Read;
import dev.dataflow.model.spec.Step;
import dev.dataflow.model.spec.Timed;
import dev.dataflow.model.spec.Window;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.source.FileSources;
import dev.dataflow.runner.source.GeneratedSource;
import dev.dataflow.runner.source.Source;
import dev.dataflow.runner.source.Unbounded;
import dev.dataflow.runner.source.WatchedSource;
import dev.dataflow.runner.volume.DataPaths;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The forward pass: pins each source, and binds each step's SQL over empty tables that stand in for its inputs. */
public final class Binder {
    private static final String INPUT = "input";

    private final Database database;
    private final DataPaths paths;
    private final Params params;
    private final Clauses clauses;
    private final List<JsonNode> schemas;
    private final Map<String, BoundStep> bound = new LinkedHashMap<>();
    private final Map<String, SqlStep> queries = new HashMap<>();

    private Binder(Database database, DataPaths paths, Params params, List<JsonNode> schemas) {
        this.schemas = schemas;
        this.database = database;
        this.paths = paths;
        this.params = params;
        this.clauses = new Clauses(new SqlTree(database), params);
    }

    /**
     * Gives the steps by name, each after its inputs, and leaves their stand-ins in the database.
     *
     * @param schemas those of the sources in a stream's last checkpoint
     */
    public static Map<String, BoundStep> bind(
            Pipeline written, Database database, DataPaths paths, List<JsonNode> schemas) {
        Binder binder = new Binder(database, paths, new Params(written.params()), schemas);
        // Syntax comes first, since pinning a source may take long, or find nothing.
        List<PipelineStep> parsed = written.steps().stream()
                .map(step -> inStep(step.name(), () -> binder.parse(step, written)))
                .toList();
        Pipeline pipeline = GraphRules.check(parsed, written.params(), true);
        for (PipelineStep step : pipeline.steps()) {
            binder.bound.put(step.name(), inStep(step.name(), () -> binder.bind(step, pipeline)));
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

    /** Checks a step's SQL, and gives a {@code sql} step the inputs that its tables name. */
    private PipelineStep parse(PipelineStep step, Pipeline pipeline) {
        if (step.operation() != Operation.SQL) {
            return clauses.checkAll(step);
        }
        Clauses.Query query = clauses.query(step.value(String.class));
        Map<String, String> tables = new LinkedHashMap<>();
        for (String table : query.tables()) {
            String input = pipeline.steps().stream()
                    .map(PipelineStep::name)
                    .filter(table::equalsIgnoreCase)
                    .findFirst()
                    .or(() -> Optional.ofNullable(table.equalsIgnoreCase(INPUT) ? step.above() : null))
                    .orElseThrow(() -> step.refused("it reads the table " + table + ", but no step has that name"));
            tables.put(table, input);
        }
        queries.put(step.name(), new SqlStep(query.text(), tables));
        return new PipelineStep(step.name(), tables.values().stream().distinct().toList(), step.above(), step.spec());
    }

    private BoundStep bind(PipelineStep step, Pipeline pipeline) {
        String keys = pipeline.keyOf(step).map(key -> key.value(String.class)).orElse(null);
        Window window =
                pipeline.windowOf(step).map(above -> above.value(Window.class)).orElse(null);
        PipelineStep first =
                pipeline.keyOf(step).or(() -> pipeline.windowOf(step)).orElse(step);
        return switch (step.operation()) {
            case READ -> source(step, files(step, pipeline));
            case GENERATE -> source(step, GeneratedSource.of(step.value(Step.Generate.class)));
            case MAP, FLAT_MAP -> select(step, first, sql -> sql.map(step.value(String.class)));
            case EXTEND -> select(step, first, sql -> sql.extend(step.value(String.class)));
            case FILTER -> select(step, first, sql -> sql.filter(step.value(String.class)));
            case ASSERT -> select(step, first, sql -> sql.assertion(step.value(String.class)));
            case SORT -> select(step, first, sql -> sql.sort(step.value(String.class)));
            case LIMIT -> select(step, first, sql -> sql.limit(step.value(Long.class)));
            case AGGREGATE ->
                window != null && isUnbounded(step)
                        ? query(
                                step,
                                step.inputs(),
                                templates(first)
                                        .streamAggregate(keys, step.inputs().get(0), step.value(String.class)))
                        : select(step, first, sql -> sql.aggregate(keys, window, step.value(String.class)));
            case DISTINCT -> distinct(step, first, keys, pipeline);
            case JOIN -> query(step, step.inputs(), templates(step).join(step.value(Join.class), input(step, 1)));
            case SQL ->
                query(
                        step,
                        step.inputs(),
                        requireNonNull(queries.get(step.name())).bind(database));
            case UNION -> union(step);
            case KEY_BY -> passOn(step, templates(step).keyBy(step.value(String.class)));
            case WINDOW -> {
                // But for a stream, the aggregate reads past it. It is bound here so that its own mistakes have its
                // name.
                database.describe(templates(first).aggregate(keys, step.value(Window.class), "count(*)"));
                yield isUnbounded(step) ? streamWindow(step, first, keys) : passOn(step, null);
            }
            case REBALANCE -> passOn(step, null);
            case WRITE, TAKE -> new BoundStep(step, input(step, 0).columns(), step.inputs(), null, null);
        };
    }

    private boolean isUnbounded(PipelineStep step) {
        return input(step, 0).isUnbounded(bound);
    }

    private BoundStep streamWindow(PipelineStep step, PipelineStep first, @Nullable String keys) {
        timedSources(step);
        return select(step, first, sql -> sql.streamWindow(keys, step.value(Window.class)));
    }

    private BoundStep distinct(PipelineStep step, PipelineStep first, @Nullable String keys, Pipeline pipeline) {
        Step.Distinct distinct = step.value(Step.Distinct.class);
        String within = distinct.within();
        if (within == null) {
            return select(step, first, sql -> sql.distinct(keys, distinct.firstBy()));
        }
        if (distinct.firstBy() != null) {
            throw step.refused("with within, the first row in time is kept; remove firstBy");
        }
        String time = sharedEventTime(step, pipeline);
        BoundStep batch = select(step, first, sql -> sql.distinctWithin(keys, time, within));
        return isUnbounded(step)
                ? new BoundStep(
                        step, batch.columns(), batch.inputs(), templates(first).timed(keys, time), null)
                : batch;
    }

    /** The event time as it is written, which must give at this step what it gave at each source. */
    private String sharedEventTime(PipelineStep step, Pipeline pipeline) {
        List<BoundStep> sources = timedSources(step);
        List<String> times = sources.stream()
                .map(source -> requireNonNull(source.step().value(Timed.class).eventTime()))
                .distinct()
                .toList();
        if (times.size() > 1) {
            throw step.refused(
                    "its sources differ in eventTime, " + String.join(" and ", times) + "; write it alike in all");
        }
        Passage passage = new Passage(pipeline, new SqlTree(database));
        for (PipelineStep above : pipeline.upTo(input(step, 0).step())) {
            if (requireNonNull(bound.get(above.name())).sources(bound).stream().anyMatch(sources::contains)) {
                passage.changedBy(above, times.get(0)).ifPresent(column -> {
                    throw step.refused("it goes by eventTime, whose column " + column + " step " + above.name()
                            + " changes; give the new value another name");
                });
            }
        }
        return times.get(0);
    }

    /** The sources above a step that have an event time. Every unbounded one must. */
    private List<BoundStep> timedSources(PipelineStep step) {
        boolean streams = isUnbounded(step);
        List<BoundStep> sources = input(step, 0).sources(bound).stream()
                .filter(source -> !streams || source.source() instanceof Unbounded)
                .toList();
        List<String> without = sources.stream()
                .filter(source -> source.eventTime() == null)
                .map(BoundStep::name)
                .toList();
        if (without.size() == sources.size() || (streams && !without.isEmpty())) {
            throw step.refused("it goes by event time, which step " + String.join(", ", without)
                    + " does not give; set eventTime there, such as eventTime: ts");
        }
        return sources.stream().filter(source -> source.eventTime() != null).toList();
    }

    private Source files(PipelineStep step, Pipeline pipeline) {
        Read read = withParams(step.value(Read.class));
        return read.watch() == null
                ? FileSources.pin(read, paths, database)
                : WatchedSource.pin(
                        read, paths, database, schemas, new Passage(pipeline, new SqlTree(database)).isOpenFrom(step));
    }

    private Read withParams(Read read) {
        return Json.MAPPER.convertValue(
                Json.MAPPER.<ObjectNode>valueToTree(read).put("path", params.inPath(read.path())), Read.class);
    }

    private BoundStep input(PipelineStep step, int index) {
        return requireNonNull(bound.get(step.inputs().get(index)));
    }

    private StepSql templates(PipelineStep step) {
        return new StepSql(database, clauses, input(step, 0));
    }

    private BoundStep source(PipelineStep step, Source source) {
        List<Column> columns = standIn(step, Sql.empty(source.columns()));
        String written = step.value(Timed.class).eventTime();
        String micros = null;
        if (written != null) {
            String time = clauses.text(Clause.EXPRESSION, written);
            TimeWindows.typeOf(time, "(" + BoundStep.rowsOf(step.name()) + ")", "its eventTime", database);
            micros = TimeWindows.micros(time);
        }
        return new BoundStep(step, columns, List.of(), null, source, micros);
    }

    /** Takes the first of the steps that the SQL stands for: a keyBy or a window that is used up, or the step itself. */
    private BoundStep select(PipelineStep step, PipelineStep first, Function<StepSql, String> template) {
        return query(step, first.inputs(), template.apply(templates(first)));
    }

    private BoundStep query(PipelineStep step, List<String> inputs, String sql) {
        return new BoundStep(step, standIn(step, sql), inputs, sql, null);
    }

    private BoundStep union(PipelineStep step) {
        List<BoundStep> inputs = step.inputs().stream()
                .map(name -> requireNonNull(bound.get(name)))
                .toList();
        List<Column> columns =
                standIn(step, step.inputs().stream().map(BoundStep::rowsOf).collect(joining(" UNION ALL BY NAME ")));
        Columns.requireAgreement(columns, inputs);
        return new BoundStep(step, columns, step.inputs(), null, null);
    }

    private BoundStep passOn(PipelineStep step, @Nullable String sql) {
        return new BoundStep(step, standIn(step, BoundStep.rowsOf(step.inputs().get(0))), step.inputs(), sql, null);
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
