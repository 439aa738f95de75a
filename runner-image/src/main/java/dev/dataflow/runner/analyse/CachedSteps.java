package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Window;
import dev.dataflow.runner.cache.CachedSource;
import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.step.BoundStep;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Puts cached results in the place of their steps, and has the other steps with {@code cache} store theirs. */
public final class CachedSteps {
    private final ResultCache cache;
    private final String setting;
    private final Instant now;
    private final Map<String, String> keys = new HashMap<>();

    /**
     * Serves one plan.
     *
     * @param setting all that every step's rows may depend on
     */
    public CachedSteps(ResultCache cache, String setting, Instant now) {
        this.cache = cache;
        this.setting = setting;
        this.now = now;
    }

    /** The steps, with each cached one as a source, and without those that only such a one reads. */
    Map<String, BoundStep> substitute(Map<String, BoundStep> steps) {
        Map<String, BoundStep> needed = new HashMap<>();
        Deque<String> open = new ArrayDeque<>();
        steps.values().stream()
                .filter(step -> step.operation().role() == Operation.Role.SINK)
                .forEach(sink -> open.add(sink.name()));
        while (!open.isEmpty()) {
            BoundStep step = requireNonNull(steps.get(open.pop()));
            if (!needed.containsKey(step.name())) {
                BoundStep taken = lifetime(step)
                        .flatMap(age -> cache.find(key(step, steps), age, now))
                        .map(found -> new BoundStep(step.step(), step.columns(), List.of(), null, found))
                        .orElse(step);
                needed.put(step.name(), taken);
                open.addAll(taken.inputs());
            }
        }
        Map<String, BoundStep> inOrder = new LinkedHashMap<>();
        steps.keySet().stream()
                .filter(needed::containsKey)
                .forEach(name -> inOrder.put(name, requireNonNull(needed.get(name))));
        return inOrder;
    }

    /** Whether a step is to store its rows, and so must give all of them, whatever its readers need. */
    static boolean stores(BoundStep step) {
        return lifetime(step).isPresent() && !(step.source() instanceof CachedSource);
    }

    PlanReader.Rows store(BoundStep step, PlanReader.Rows rows, Operators operators) {
        Flow flow = rows.flow();
        ResultCache.Slot slot = new ResultCache.Slot(
                requireNonNull(keys.get(step.name())),
                now.toEpochMilli(),
                now.plus(lifetime(step).orElseThrow()).toEpochMilli(),
                List.copyOf(new TreeMap<>(rows.ids()).values()),
                flow.order());
        int id = operators.add(
                flow,
                new Operators.Primitive(Outline.Kind.CACHE, flow.spread(), Wrap.NONE, null),
                new Body.Store(slot));
        return rows.with(Flow.of(id, flow.columns(), flow.order(), flow.probe()));
    }

    /** Reads a cached result, under new ids for the columns that it was stored with. */
    static PlanReader.Rows read(CachedSource source, BitSet wanted, Operators operators) {
        Map<String, String> renamed = new LinkedHashMap<>();
        UnaryOperator<String> rename = stored -> renamed.computeIfAbsent(stored, absent -> operators.newColumn());
        Map<Integer, String> ids = new TreeMap<>();
        wanted.stream()
                .forEach(position ->
                        ids.put(position, rename.apply(source.slot().columns().get(position))));
        List<SortKey> order = source.slot().order().stream()
                .map(key -> new SortKey(rename.apply(key.column()), key.descending(), key.nullsFirst()))
                .toList();
        List<String> items = renamed.entrySet().stream()
                .map(column -> Sql.as(Sql.name(column.getKey()), column.getValue()))
                .toList();
        List<Column> read = source.columns().stream()
                .filter(column -> renamed.containsKey(column.name()))
                .toList();
        int operator = operators.addLeaf(
                Outline.Kind.SOURCE, from -> Sql.select(items, from), new Body.Read(source, read), (double)
                        source.bytes());
        return new PlanReader.Rows(
                Flow.of(operator, ids.values().stream().distinct().toList(), order, ""), ids);
    }

    private static Optional<Duration> lifetime(BoundStep step) {
        return Optional.ofNullable(step.step().spec().cache())
                .map(text -> Duration.of(Window.micros(text), ChronoUnit.MICROS));
    }

    /** Of the SQL, with its params, and of the pinned files, from the sources down to this step. */
    private String key(BoundStep step, Map<String, BoundStep> steps) {
        String key = keys.get(step.name());
        if (key == null) {
            List<String> inputs = step.inputs().stream()
                    .map(input -> key(requireNonNull(steps.get(input)), steps))
                    .toList();
            key = Digest.of(Json.write(
                            new Object[] {setting, step.operation(), step.columns(), step.sql(), step.source(), inputs
                            }))
                    .substring(0, 32);
            keys.put(step.name(), key);
        }
        return key;
    }
}
