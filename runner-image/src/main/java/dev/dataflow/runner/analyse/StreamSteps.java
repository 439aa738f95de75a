package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Step;
import dev.dataflow.model.spec.Timed;
import dev.dataflow.model.spec.Window;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.ParquetTypes;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.duckdb.SqlType;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.EventTime;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.source.Unbounded;
import dev.dataflow.runner.step.BoundStep;
import dev.dataflow.runner.step.TimeWindows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plans the steps that remember a stream: windowed aggregates, and distinct. */
final class StreamSteps {
    private static final Pattern READS_BOUNDS = Pattern.compile("(?i)window_(start|end)|#start|#end");

    private final BoundStep step;
    private final Operators operators;
    private final Sinks sinks;
    private final Collations collations;
    private final SqlTree trees;
    private final StreamStates states;

    /** Reads a step's plan, given its input, and what becomes of its aggregate. */
    interface Reader {
        PlanReader.Rows read(PlanReader.Rows input, Aggregates.Windowed windowed);
    }

    StreamSteps(BoundStep step, String key, Operators operators, Sinks sinks, Database database) {
        this.step = step;
        this.operators = operators;
        this.sinks = sinks;
        this.trees = new SqlTree(database);
        this.collations = new Collations(database);
        this.states = new StreamStates(operators, database, key);
    }

    /** How a source gives watermarks, if it does. */
    static @Nullable EventTime eventTime(BoundStep source) {
        if (source.eventTime() == null || !(source.source() instanceof Unbounded)) {
            return null;
        }
        Timed spec = source.step().value(Timed.class);
        String idleTimeout = spec.idleTimeout();
        return new EventTime(
                source.eventTime(),
                Window.micros(requireNonNullElse(spec.maxDelay(), "0s")),
                idleTimeout == null
                        ? Long.MAX_VALUE
                        : Window.duration(idleTimeout).toMillis());
    }

    /** What to do in place of an operator that waits for the end of a stream. */
    static String remedy(Operator operator, BoundStep step) {
        if (operator.body() instanceof Body.Opaque opaque) {
            return "its SQL runs on all rows at once, since " + opaque.reason();
        }
        return switch (operator.kind()) {
            case AGGREGATE ->
                step.operation() == Operation.AGGREGATE
                        ? "put a window step above it"
                        : "group with keyBy, window and aggregate steps, and write a correlated subquery as a join";
            case JOIN -> "a stream can be joined only with a bounded side, whose rows come out only where they match";
            case PER_KEY ->
                step.operation() == Operation.DISTINCT
                        ? "give it within, such as {within: 10m}"
                        : "a stream has no OVER and no DISTINCT; use a window and an aggregate, or a distinct step with within";
            case CACHE -> "remove cache";
            case SINK -> "a stream's rows can only be written, and in no order";
            default -> "a stream cannot be sorted or limited";
        };
    }

    /**
     * Takes the rows of the window step, whose columns are the user's, the keys, the time, and then two for the bounds,
     * which it lacks as yet.
     *
     * @param read the positions of those that the aggregate's plan reads
     */
    PlanReader.Rows aggregate(BoundStep window, PlanReader.Rows rows, BitSet read, Reader reader) {
        List<Column> columns = window.columns();
        int time = columns.size() - 3;
        int firstKey = (int) columns.stream()
                .limit(time)
                .takeWhile(column -> !column.name().equals(BoundStep.FIRST_KEY))
                .count();
        Window spec = window.step().value(Window.class);
        if (spec.gap() != null) {
            refuseCollations("(" + window.sql() + ")", firstKey);
        }
        Map<Integer, String> ids = new TreeMap<>(rows.ids());
        String at = requireNonNull(ids.get(time));
        List<String> keys =
                IntStream.range(firstKey, time).mapToObj(ids::get).distinct().toList();
        Map<String, String> names = new LinkedHashMap<>();
        IntStream.rangeClosed(0, time)
                .filter(position -> read.get(position) || position >= firstKey)
                .forEach(position ->
                        names.put(ids.get(position), columns.get(position).name()));
        StreamStates.Bounds bounds = new StreamStates.Bounds(
                spec,
                operators.newColumn(),
                operators.newColumn(),
                columns.get(time + 1).type());
        ids.put(time + 1, bounds.start());
        ids.put(time + 2, bounds.end());
        Supplier<Flow> inTime =
                () -> withoutLate(rows, columns.subList(0, firstKey), at).keep(names.keySet());
        if (spec.gap() == null
                && !READS_BOUNDS.matcher(step.step().value(String.class)).find()) {
            String pane = new TimeWindows(spec, keys).pane(Sql.name(at));
            Map<String, String> panes = new TreeMap<>(Map.of(bounds.start(), pane, bounds.end(), pane));
            try {
                return reader.read(
                        new PlanReader.Rows(inTime.get().project(names.keySet(), panes), ids),
                        (flow, groups, splits) -> Optional.of(inPanes(flow, groups, splits, bounds)));
            } catch (NotSpreadable needsRows) {
                operators.restartStep();
            }
        }
        return reader.read(
                new PlanReader.Rows(states.wholeWindows(inTime.get(), names, keys, at, bounds), ids),
                (flow, groups, splits) -> Optional.empty());
    }

    private Flow inPanes(
            Flow flow, List<String> groups, Optional<Map<String, AggregateSplit>> splits, StreamStates.Bounds bounds) {
        List<String> keys = new ArrayList<>(groups);
        if (splits.isEmpty() || !keys.remove(bounds.start()) || !keys.remove(bounds.end())) {
            throw new NotSpreadable("its aggregate needs all of a window's rows");
        }
        return states.partialWindows(flow, keys, bounds, splits.get());
    }

    /** Takes rows with the step's columns, then the keys if it has any, and the time. */
    PlanReader.Rows distinct(PlanReader.Rows rows) {
        NavigableMap<Integer, String> ids = new TreeMap<>(rows.ids());
        String time = requireNonNull(ids.pollLastEntry()).getValue();
        int columns = step.columns().size();
        int firstKey = ids.size() > columns ? columns : 0;
        refuseCollations("(" + step.sql() + ")", firstKey);
        long within = Window.micros(
                requireNonNull(step.step().value(Step.Distinct.class).within()));
        List<String> keys = ids.tailMap(firstKey).values().stream().distinct().toList();
        Flow flow = states.distinct(
                withoutLate(rows, step.columns(), time)
                        .orderedBy(List.of())
                        .keep(rows.ids().values()),
                keys,
                firstKey == 0 ? Column.names(step.columns()) : List.of(),
                time,
                within);
        return new PlanReader.Rows(flow, ids.headMap(columns));
    }

    /** Sends the late rows, with the user's columns, to their sink, and gives the others. */
    private Flow withoutLate(PlanReader.Rows rows, List<Column> columns, String time) {
        // A value that a write would refuse, such as a large HUGEINT, is kept as text: no late row may stop the stream.
        List<Column> stored = columns.stream()
                .map(column -> new Column(column.name(), SqlType.replace(column.type(), ParquetTypes.LOSSY, trees)))
                .toList();
        Map<Integer, String> ids = new TreeMap<>();
        Map<String, String> values = new LinkedHashMap<>();
        for (Column column : stored) {
            String id = operators.newColumn();
            values.put(id, Sql.cast(Sql.name(requireNonNull(rows.ids().get(ids.size()))), column.type()));
            ids.put(ids.size(), id);
        }
        Flow late = rows.flow()
                .filter("NOT " + states.inTime(time))
                .orderedBy(List.of())
                .project(List.of(), values);
        sinks.write(step.name(), stored, new PlanReader.Rows(late, ids));
        return rows.flow().filter(states.inTime(time));
    }

    /** State is divided by the keys' bytes. */
    private void refuseCollations(String rows, int firstKey) {
        if (collations.models(rows).keySet().stream().anyMatch(position -> position >= firstKey)) {
            throw step.step()
                    .refused("on a stream, its keys cannot have a collation; key it by lower(...) or the like");
        }
    }
}
