package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.StateKeys;
import dev.dataflow.model.spec.Join;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Read;
import dev.dataflow.runner.cache.CachedSource;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.exchange.Spread;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.EventTime;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.source.Source;
import dev.dataflow.runner.source.Unbounded;
import dev.dataflow.runner.step.Binder;
import dev.dataflow.runner.step.BoundStep;
import dev.dataflow.runner.step.Columns;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the operators of a pipeline. */
public final class Analyser {
    private final Database database;
    private final Map<String, BoundStep> steps;
    private final Demands demands;
    private final Sinks sinks;
    private final CachedSteps cached;
    private final Map<String, String> stateKeys;
    private final Operators operators = new Operators();
    private final Map<String, PlanReader.Rows> outputs = new HashMap<>();

    private Analyser(
            Assignment.Plan plan,
            Map<String, BoundStep> written,
            Map<String, SinkTarget> targets,
            Database database,
            CachedSteps cached) {
        this.database = database;
        this.cached = cached;
        this.stateKeys = StateKeys.of(plan.pipeline(), plan.timeZone());
        this.steps = cached.substitute(written, database);
        Map<String, BoundStep> bound = steps;
        Sizes.showToOptimiser(bound, database);
        this.demands = Export.during(database, () -> new Demands(bound, database));
        this.sinks = new Sinks(operators, database, plan, targets);
    }

    /**
     * Plans every step.
     *
     * @param targets where each write step writes
     * @throws DataflowException naming the step at fault
     */
    public static List<Operator> analyse(
            Assignment.Plan plan,
            Map<String, BoundStep> bound,
            Map<String, SinkTarget> targets,
            Database database,
            CachedSteps cached) {
        Analyser analyser = new Analyser(plan, bound, targets, database, cached);
        for (BoundStep step : analyser.steps.values()) {
            if (analyser.demands.isRead(step)) {
                analyser.operators.startStep(step.step());
                analyser.outputs.put(step.name(), Binder.inStep(step.name(), () -> analyser.plan(step)));
            }
        }
        return analyser.operators.all();
    }

    private PlanReader.Rows plan(BoundStep step) {
        if (step.source() instanceof CachedSource source) {
            return CachedSteps.read(source, demands.of(step).columns(), operators);
        }
        PlanReader.Rows rows =
                CachedSteps.stores(step) ? cached.store(step, computed(step), operators) : computed(step);
        operators.waitingForEver().findFirst().ifPresent(operator -> {
            throw step.step()
                    .refused("it needs the end of its input, which a stream does not have; "
                            + StreamSteps.remedy(operator, step));
        });
        return rows;
    }

    private PlanReader.Rows computed(BoundStep step) {
        return switch (step.step().operation()) {
            case READ, GENERATE -> source(step);
            case MAP, EXTEND, FLAT_MAP, FILTER, WINDOW, LIMIT, JOIN, SQL -> settled(select(step), Outline.Kind.SELECT);
            case AGGREGATE, DISTINCT ->
                settled(demands.keepsState(step) ? stateful(step) : select(step), Outline.Kind.SELECT);
            case ASSERT -> settled(select(step), Outline.Kind.ASSERT);

            case SORT -> sort(step);
            case KEY_BY -> keyBy(step);
            case UNION -> union(step);
            case REBALANCE -> {
                PlanReader.Rows rows =
                        input(step.inputs().get(0), demands.of(step).columns());
                yield new PlanReader.Rows(rows.flow().spreadAs(Spread.EVENLY), rows.ids());
            }
            case WRITE, TAKE ->
                sinks.add(step, input(step.inputs().get(0), demands.of(step).columns()));
        };
    }

    private PlanReader.Rows stateful(BoundStep step) {
        StreamSteps stream =
                new StreamSteps(step, requireNonNull(stateKeys.get(step.name())), operators, sinks, database);
        if (step.operation() == Operation.DISTINCT) {
            PlanReader.Rows rows = select(step);
            return stream.distinct(rows.with(operators.share(rows.flow())));
        }
        BoundStep window = requireNonNull(steps.get(step.inputs().get(0)));
        Export export = demands.export(step);
        try {
            return stream.aggregate(
                    window,
                    input(window.name(), demands.of(window).columns()),
                    requireNonNull(export.reads().get(window.name())).columns(),
                    (rows, windowed) -> read(step, name -> rows, windowed));
        } catch (NotSpreadable e) {
            throw step.step().refused("it cannot run on a stream, since " + e.getMessage());
        }
    }

    private PlanReader.Rows read(
            BoundStep step, Function<String, PlanReader.Rows> inputs, Aggregates.@Nullable Windowed windowed) {
        ObjectNode tree = demands.export(step).tree();
        if (tree == null) {
            throw new NotSpreadable("DuckDB cannot export its plan");
        }
        return new PlanReader(operators, database, joins(step), inputs, windowed).query(tree);
    }

    private PlanReader.Rows settled(PlanReader.Rows rows, Outline.Kind kind) {
        return rows.with(operators.settle(rows.flow(), kind));
    }

    /** A step's rows, with only the columns at these positions. */
    private PlanReader.Rows input(String name, BitSet positions) {
        PlanReader.Rows rows = requireNonNull(outputs.get(name));
        List<Column> columns = requireNonNull(steps.get(name)).columns();
        Map<Integer, String> ids = new TreeMap<>();
        Map<String, String> types = new LinkedHashMap<>();
        positions.stream().forEach(index -> {
            String id = requireNonNull(rows.ids().get(index));
            ids.put(index, id);
            types.put(id, columns.get(index).type());
        });
        return new PlanReader.Rows(rows.flow().narrow(types), ids);
    }

    private PlanReader.Rows source(BoundStep step) {
        Map<Integer, String> ids = newColumns(demands.of(step).columns());
        EventTime eventTime = StreamSteps.eventTime(step);
        BitSet read = eventTime == null ? new BitSet() : Columns.namedIn(eventTime.sql(), step.columns(), database);
        read.or(demands.of(step).columns());
        List<Column> wanted = read.stream().mapToObj(step.columns()::get).toList();
        List<String> items = ids.entrySet().stream()
                .map(id -> Sql.as(Sql.name(step.columns().get(id.getKey()).name()), id.getValue()))
                .toList();
        SqlTree trees = new SqlTree(database);
        Source source = requireNonNull(step.source());
        if (step.step().value(Object.class) instanceof Read files && files.badRows() != null) {
            sinks.addBadRows(step, files.badRows());
        }
        for (Condition condition : demands.of(step).conditions()) {
            source = source.narrowed(database, condition.sql(step.columns(), trees));
        }
        String where = demands.of(step).where(step.columns(), trees);

        int operator = operators.addLeaf(
                Outline.Kind.SOURCE,
                from -> Sql.select(items, "(SELECT * FROM " + from + where + ")"),
                new Body.Read(source, wanted, eventTime),
                source instanceof Unbounded
                        ? Double.POSITIVE_INFINITY
                        : (double) source.bytes()
                                * Math.max(1, wanted.size())
                                / Math.max(1, step.columns().size()));
        return new PlanReader.Rows(Flow.of(operator, List.copyOf(ids.values()), List.of(), ""), ids);
    }

    private Map<Integer, String> newColumns(BitSet positions) {
        Map<Integer, String> ids = new TreeMap<>();
        positions.stream().forEach(index -> ids.put(index, operators.newColumn()));
        return ids;
    }

    /** The rows of a step that has SQL, with its last row-wise work still to be given an operator. */
    private PlanReader.Rows select(BoundStep step) {
        Export export = demands.export(step);
        Function<String, PlanReader.Rows> inputs =
                name -> input(name, requireNonNull(export.reads().get(name)).columns());
        PlanReader.Rows rows;
        try {
            rows = read(step, inputs, null);
        } catch (NotSpreadable e) {
            operators.restartStep();
            rows = new OpaqueStep(operators, database, steps).add(step, export, inputs, String.valueOf(e.getMessage()));
        }
        Map<Integer, String> ids = new TreeMap<>();
        for (int position : export.outputs()) {
            ids.put(position, requireNonNull(rows.ids().get(ids.size())));
        }
        boolean mixes = step.operation() == Operation.JOIN || step.operation() == Operation.DISTINCT;
        return new PlanReader.Rows(mixes ? rows.flow().orderedBy(List.of()).keep(ids.values()) : rows.flow(), ids);
    }

    private Joins joins(BoundStep step) {
        Join join = step.step().spec().join();
        PlanReader.Rows right = join == null ? null : outputs.get(join.with());
        Set<Integer> rightOperators = right == null
                ? Set.of()
                : right.flow().branches().stream().map(Flow.Branch::operator).collect(toSet());
        return new Joins(
                operators,
                new SqlTree(database),
                requireNonNullElse(join == null ? null : join.strategy(), Join.Strategy.AUTO),
                side -> rightOperators.contains(side.branches().get(0).operator()));
    }

    private PlanReader.Rows sort(BoundStep step) {
        PlanReader.Rows rows = select(step);
        Flow flow = rows.flow();
        if (!demands.isWrittenInOrder(step)) {
            return settled(rows, Outline.Kind.SORT);
        }
        Operators.Primitive ranges =
                new Operators.Primitive(Outline.Kind.SORT, Spread.inRanges(flow.order()), Wrap.NONE, null);
        return new PlanReader.Rows(operators.apply(flow, ranges, flow.columns(), flow.order()), rows.ids());
    }

    private PlanReader.Rows keyBy(BoundStep step) {
        PlanReader.Rows rows = select(step);
        NavigableMap<Integer, String> ids = new TreeMap<>(rows.ids());
        List<String> keys = List.copyOf(ids.tailMap(step.columns().size()).values());
        return new PlanReader.Rows(
                rows.flow().pushed().spreadAs(Spread.by(keys)),
                ids.headMap(step.columns().size()));
    }

    /** Each branch is brought to the union's columns in its own task. */
    private PlanReader.Rows union(BoundStep step) {
        Map<Integer, String> ids = newColumns(demands.of(step).columns());
        List<Flow.Branch> branches = new ArrayList<>();
        boolean rebalanced = false;
        for (String name : step.inputs()) {
            PlanReader.Rows rows = requireNonNull(outputs.get(name));
            Map<String, String> casts = new LinkedHashMap<>();
            Columns.positions(
                            step.columns(),
                            demands.of(step).columns(),
                            requireNonNull(steps.get(name)).columns())
                    .forEach((position, inInput) -> casts.put(
                            requireNonNull(ids.get(position)),
                            Sql.cast(
                                    Sql.name(requireNonNull(rows.ids().get(inInput))),
                                    step.columns().get(position).type())));
            branches.addAll(rows.flow()
                    .orderedBy(List.of())
                    .project(List.of(), casts)
                    .pushed()
                    .branches());
            rebalanced |= !rows.flow().spread().equals(Spread.ANY);
        }
        Spread spread = rebalanced ? Spread.EVENLY : Spread.ANY;
        return new PlanReader.Rows(
                new Flow(branches, spread, Wrap.NONE, List.copyOf(ids.values()), List.of(), ""), ids);
    }
}
