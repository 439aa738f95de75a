package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.Json;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.exchange.Spread;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.Feed;
import dev.dataflow.runner.program.Operator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operators of a job as they are made, and the ids of its columns and links. */
final class Operators {
    private static final String COLUMN = "#c";

    /** DuckDB orders all the joins of a query together, in a time that grows with the fourth power of their number. */
    private static final int JOINS_ORDERED_TOGETHER = 24;

    /** The kinds that take their input a segment at a time. A sort only gives rows their keys. */
    private static final Set<Outline.Kind> ROW_WISE =
            Set.of(Outline.Kind.SELECT, Outline.Kind.ASSERT, Outline.Kind.SORT, Outline.Kind.STATE);

    private final List<Operator> operators = new ArrayList<>();
    private final Map<Integer, Double> bytes = new HashMap<>();

    /** For each operator, how many joins may be in one query with it. */
    private final Map<Integer, Integer> joins = new HashMap<>();

    private final Set<String> stepTags = new HashSet<>();
    private String stepTag = "";
    private int columnsOfStep;
    private int linkIds;
    private String step = "";
    private int firstOfStep;

    /** Operators before this one may have several readers, and so take in none of their SQL. */
    private int firstOpen;

    /**
     * The SQL of a primitive that needs its rows spread in some way.
     *
     * @param phases the same in two parts, if rows can be reduced before they are exchanged
     */
    record Primitive(
            Outline.Kind kind,
            Spread spread,
            Wrap whole,
            @Nullable Phases phases) {}

    /** {@code merge} over the results of {@code partial} gives what the whole gives, however the rows are divided. */
    record Phases(Wrap partial, Wrap merge) {}

    List<Operator> all() {
        return List.copyOf(operators);
    }

    int nextId() {
        return operators.size();
    }

    /** The operators of the current step that must have all of an input which has no end. */
    Stream<Operator> waitingForEver() {
        return operators.stream()
                .skip(firstOfStep)
                .filter(operator -> operator.feeds().stream()
                        .anyMatch(feed -> Double.isInfinite(requireNonNull(bytes.get(feed.from())))
                                && (operator.kind() == Outline.Kind.SORT
                                        || !Objects.equals(operator.flowingPort(), feed.port()))));
    }

    boolean isUnbounded(Flow flow) {
        return Double.isInfinite(bytes(flow));
    }

    /** Says that the operator that was added last, whose rows these are, can take a port a segment at a time. */
    Flow flowing(Flow rows, int port) {
        Operator last = operators.get(operators.size() - 1);
        operators.set(
                last.id(),
                new Operator(
                        last.id(), step, last.kind(), last.feeds(), last.sql(), last.mergeSql(), port, last.body()));
        return rows;
    }

    String newColumn() {
        return COLUMN + ++columnsOfStep + stepTag;
    }

    /** Whether a name is a column's id, and not a lambda's parameter. */
    static boolean isColumn(String name) {
        return name.startsWith(COLUMN);
    }

    /** A step's column ids come from what it says, so that an edit elsewhere leaves its SQL, and so its reuse, alone. */
    void startStep(PipelineStep next) {
        int tag = Json.write(next.value(Object.class)).hashCode();
        do {
            stepTag = Integer.toString(100_000 + Math.floorMod(tag++, 900_000));
        } while (!stepTags.add(stepTag));
        columnsOfStep = 0;
        step = next.name();
        firstOfStep = operators.size();
        firstOpen = firstOfStep;
    }

    /** Forgets the operators of the current step. */
    void restartStep() {
        operators.subList(firstOfStep, operators.size()).clear();
        firstOpen = firstOfStep;
    }

    /** At most about how many bytes a flow has; a stream has infinitely many. No filter is taken to drop any: DuckDB's estimate is a flat guess. */
    double bytes(Flow flow) {
        return flow.branches().stream()
                .mapToDouble(branch -> requireNonNull(bytes.get(branch.operator())))
                .sum();
    }

    /** Adds an operator that has no feeds, and gives its id. */
    int addLeaf(Outline.Kind kind, Wrap select, Body body, double size) {
        int id = operators.size();
        return add(new Operator(id, step, kind, List.of(), select.over(Operator.input(id, 0)), null, 0, body), size);
    }

    /** Adds an operator over a flow, whose tail runs before the exchange, and gives its id. */
    int add(Flow input, Primitive primitive, Body body) {
        Phases phases = primitive.phases();
        int id = operators.size();
        String from = Operator.input(id, 0);
        List<Feed> feeds = feeds(input, 0, primitive.spread(), phases == null ? null : phases.partial());
        String merge = phases == null ? null : phases.merge().over(from);
        boolean oneRow =
                primitive.kind() == Outline.Kind.AGGREGATE && primitive.spread().equals(Spread.GATHERED);
        return add(
                new Operator(
                        id,
                        step,
                        primitive.kind(),
                        feeds,
                        primitive.whole().over(from),
                        merge,
                        ROW_WISE.contains(primitive.kind()) ? 0 : null,
                        body),
                oneRow ? 0 : bytes(input));
    }

    /** Adds an operator with a port for each flow. Takes its SELECT, given the names of those. */
    int add(
            Outline.Kind kind,
            List<Flow> inputs,
            List<Spread> spreads,
            Function<List<String>, String> select,
            Body body) {
        int id = operators.size();
        List<Feed> feeds = new ArrayList<>();
        List<String> ports = new ArrayList<>();
        for (int port = 0; port < inputs.size(); port++) {
            feeds.addAll(feeds(inputs.get(port), port, spreads.get(port), null));
            ports.add(Operator.input(id, port));
        }
        return add(
                new Operator(id, step, kind, feeds, select.apply(ports), null, null, body),
                inputs.stream().mapToDouble(this::bytes).sum());
    }

    private int add(Operator operator, double size) {
        operators.add(operator);
        PlanLimits.check(operators.size(), linkIds);
        bytes.put(operator.id(), size);
        joins.put(
                operator.id(),
                operator.feeds().stream()
                        .mapToInt(feed -> joinsIn(feed.from()))
                        .max()
                        .orElse(0));
        return operator.id();
    }

    private int joinsIn(int operator) {
        return requireNonNull(joins.get(operator));
    }

    private List<Feed> feeds(Flow input, int port, Spread spread, @Nullable Wrap partial) {
        List<Feed> feeds = new ArrayList<>();
        for (Flow.Branch branch : input.pushed().branches()) {
            String sql = branch.select().over(Operator.relation(branch.operator()));
            feeds.add(new Feed(
                    ++linkIds, branch.operator(), port, spread, sql, partial == null ? null : partial.around(sql)));
        }
        return feeds;
    }

    /** Adds an operator over several flows, which gives these columns in this order. */
    Flow combine(
            Outline.Kind kind,
            List<Flow> inputs,
            List<Spread> spreads,
            Function<List<String>, String> select,
            List<String> columns,
            List<SortKey> order) {
        String probe = select.apply(
                inputs.stream().map(input -> "(" + input.probe() + ")").toList());
        int above = inputs.stream()
                .mapToInt(input -> input.branches().stream()
                        .mapToInt(branch -> joinsIn(branch.operator()))
                        .max()
                        .orElse(0))
                .sum();
        boolean cut = above >= JOINS_ORDERED_TOGETHER;
        int id = add(kind, inputs, spreads, cut ? select.andThen(Operators::materialised) : select, new Body.Query());
        joins.put(id, cut ? 0 : above + 1);
        return Flow.of(id, columns, order, probe);
    }

    private static String materialised(String query) {
        return "SELECT * FROM (WITH \"#joined\" AS MATERIALIZED (" + query + ") SELECT * FROM \"#joined\")";
    }

    /** Makes a flow one that several readers can have, who all see the same rows. */
    Flow share(Flow flow) {
        Flow settled = settle(flow, Outline.Kind.SELECT);
        firstOpen = operators.size();
        return settled;
    }

    /** Adds an operator that gives these columns in this order. */
    Flow apply(Flow input, Primitive primitive, List<String> columns, List<SortKey> order) {
        int id = add(input, primitive, new Body.Query());
        return Flow.of(id, columns, order, primitive.whole().around(input.probe()));
    }

    /** Gives the flow's tail an operator to run in: the step's last one if that is all it reads, or else a new one. */
    Flow settle(Flow flow, Outline.Kind kind) {
        int last = operators.size() - 1;
        if (last >= firstOpen
                && kind != Outline.Kind.ASSERT
                && flow.branches().equals(List.of(new Flow.Branch(last, Wrap.NONE)))) {
            Operator operator = operators.get(last);
            String merge = operator.mergeSql() == null ? null : flow.tail().around(operator.mergeSql());
            operators.set(
                    last,
                    new Operator(
                            last,
                            step,
                            operator.kind(),
                            operator.feeds(),
                            flow.tail().around(operator.sql()),
                            merge,
                            operator.flowingPort(),
                            operator.body()));
            return Flow.of(last, flow.columns(), flow.order(), flow.probe());
        }
        Flow before = new Flow(flow.branches(), flow.spread(), Wrap.NONE, flow.columns(), flow.order(), flow.probe());
        int id = add(before, new Primitive(kind, flow.spread(), flow.tail(), null), new Body.Query());
        return Flow.of(id, flow.columns(), flow.order(), flow.probe());
    }

    /** Carries out a keyBy or a rebalance above a primitive that would otherwise do its row-wise work before it. */
    Flow honourSpread(Flow flow) {
        return flow.spread().equals(Spread.ANY) ? flow : settle(flow, Outline.Kind.SELECT);
    }
}
