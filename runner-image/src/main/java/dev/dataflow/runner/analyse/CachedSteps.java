package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Window;
import dev.dataflow.runner.cache.CachedSource;
import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Functions;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.source.FileSource;
import dev.dataflow.runner.step.BoundStep;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Puts cached results in the place of their steps, and has the other steps with {@code cache} store theirs. */
public final class CachedSteps {
    private static final Pattern PICKS = Pattern.compile("(?i)\\b(OVER|LIMIT|DISTINCT)\\b");

    private final ResultCache cache;
    private final String setting;
    private final Instant now;
    private final Map<String, String> keys = new HashMap<>();
    private Map<String, BoundStep> written = Map.of();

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
    Map<String, BoundStep> substitute(Map<String, BoundStep> steps, Database database) {
        written = steps;
        Map<String, CachedSource> hits = new HashMap<>();
        for (BoundStep step : steps.values()) {
            lifetime(step)
                    .flatMap(age -> cache.find(key(step), age, now))
                    .ifPresent(found -> hits.put(step.name(), found));
        }
        Set<String> needed = needed(hits);
        while (!hits.isEmpty() && hits.keySet().removeAll(disagreeing(needed, hits, database))) {
            needed = needed(hits);
        }
        Map<String, BoundStep> taken = new LinkedHashMap<>();
        for (BoundStep step : steps.values()) {
            CachedSource hit = hits.get(step.name());
            if (needed.contains(step.name())) {
                taken.put(
                        step.name(),
                        hit == null ? step : new BoundStep(step.step(), step.columns(), List.of(), null, hit));
            }
        }
        return taken;
    }

    private Set<String> needed(Map<String, CachedSource> hits) {
        return reach(
                written.values().stream()
                        .filter(step -> step.operation().role() == Operation.Role.SINK)
                        .map(BoundStep::name)
                        .toList(),
                hits.keySet());
    }

    /** Some steps, and all that they read, however indirectly, but not through some others. */
    private Set<String> reach(List<String> from, Set<String> stops) {
        Set<String> reached = new HashSet<>();
        Deque<String> open = new ArrayDeque<>(from);
        while (!open.isEmpty()) {
            String name = open.pop();
            if (reached.add(name) && !stops.contains(name)) {
                open.addAll(step(name).inputs());
            }
        }
        return reached;
    }

    /**
     * All readers of a step must see the same rows. These results cannot be used, since a step above them may give
     * other rows each time, and this run also takes its rows from another time.
     */
    private Set<String> disagreeing(Set<String> needed, Map<String, CachedSource> hits, Database database) {
        Map<String, Set<Long>> times = new HashMap<>();
        for (String name : needed) {
            CachedSource hit = hits.get(name);
            for (String seen : hit == null ? Set.of(name) : reach(List.of(name), Set.of())) {
                times.computeIfAbsent(seen, absent -> new HashSet<>())
                        .add(hit == null ? now.toEpochMilli() : hit.slot().made());
            }
        }
        return needed.stream()
                .filter(name -> hits.containsKey(name)
                        && reach(step(name).inputs(), Set.of()).stream()
                                .anyMatch(above ->
                                        requireNonNull(times.get(above)).size() > 1
                                                && !alwaysAgrees(step(above), database)))
                .collect(toSet());
    }

    /** Whether a step gives the same rows from the same input: it neither draws, nor picks among rows, nor adds them up. */
    private static boolean alwaysAgrees(BoundStep step, Database database) {
        String sql = requireNonNullElse(step.sql(), "");
        return !PICKS.matcher(sql).find()
                && step.operation() != Operation.AGGREGATE
                && step.operation() != Operation.SQL
                && Functions.isRepeatable(sql, database);
    }

    private BoundStep step(String name) {
        return requireNonNull(written.get(name));
    }

    /** Whether a step is to store its rows, and so must give all of them, whatever its readers need. */
    static boolean stores(BoundStep step) {
        return lifetime(step).isPresent() && !(step.source() instanceof CachedSource);
    }

    PlanReader.Rows store(BoundStep step, PlanReader.Rows rows, Operators operators) {
        Flow flow = rows.flow();
        ResultCache.Slot slot = new ResultCache.Slot(
                key(step),
                now.toEpochMilli(),
                now.plus(lifetime(step).orElseThrow()).toEpochMilli(),
                reach(List.of(step.name()), Set.of()).stream()
                        .anyMatch(above -> step(above).source() instanceof FileSource files && files.setsAside()),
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
        return Optional.ofNullable(step.step().spec().cache()).map(Window::duration);
    }

    /** Of the SQL, with its params, and of the pinned files, from the sources down to this step. */
    private String key(BoundStep step) {
        String key = keys.get(step.name());
        if (key == null) {
            List<String> inputs =
                    step.inputs().stream().map(input -> key(step(input))).toList();
            key = Digest.of(Json.write(new Object[] {
                        setting, step.name(), step.operation(), step.columns(), step.sql(), step.source(), inputs
                    }))
                    .substring(0, 32);
            keys.put(step.name(), key);
        }
        return key;
    }
}
