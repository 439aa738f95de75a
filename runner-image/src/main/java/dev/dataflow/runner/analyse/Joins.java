package dev.dataflow.runner.analyse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.model.spec.Join;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.exchange.Spread;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Brings the rows that a join matches into one task: by a broadcast of one side, or by a hash of both. */
final class Joins {
    /** A side up to this size is cheaper to give to every task than the other is to shuffle. */
    private static final long BROADCAST_BYTES = 32L << 20;

    /** The column in which a MARK join says whether a left row has a match. */
    static final List<String> MARKER = List.of("__mark_join_marker");

    private final Operators operators;
    private final SqlTree trees;
    private final Predicate<Flow> broadcastOnRequest;
    private final Join.Strategy strategy;

    /** A join's type, with what it does to each side. */
    private enum Type {
        INNER("INNER JOIN", Side.MATCHED, Side.MATCHED),
        LEFT("LEFT JOIN", Side.KEPT, Side.PADDED),
        RIGHT("RIGHT JOIN", Side.PADDED, Side.KEPT),
        FULL("FULL JOIN", Side.KEPT_AND_PADDED, Side.KEPT_AND_PADDED),
        SEMI("SEMI JOIN", Side.KEPT, Side.PROBED),
        ANTI("ANTI JOIN", Side.KEPT, Side.PROBED),
        MARK("JOIN BY (TYPE MARK)", Side.KEPT, Side.PROBED),
        SINGLE("JOIN BY (TYPE SINGLE)", Side.KEPT, Side.PADDED);

        private final String sql;
        private final Side left;
        private final Side right;

        Type(String sql, Side left, Side right) {
            this.sql = sql;
            this.left = left;
            this.right = right;
        }
    }

    /** What becomes of a side's rows. One whose rows come out on their own account must not be copied to several tasks. */
    private enum Side {
        MATCHED(true, false),
        PADDED(true, true),
        PROBED(true, false),
        KEPT(false, false),
        KEPT_AND_PADDED(false, true);

        private final boolean copyable;
        private final boolean padded;

        Side(boolean copyable, boolean padded) {
            this.copyable = copyable;
            this.padded = padded;
        }
    }

    /** Takes the user's strategy, and a test for the side that it would broadcast. */
    Joins(Operators operators, SqlTree trees, Join.Strategy strategy, Predicate<Flow> broadcastOnRequest) {
        this.operators = operators;
        this.trees = trees;
        this.strategy = strategy;
        this.broadcastOnRequest = broadcastOnRequest;
    }

    /** Takes the names that the query around the join uses. */
    Table join(JsonNode node, Table first, Table second, Set<List<String>> needed) {
        String name = node.path("join_type").asText();
        String kind = node.path("ref_type").asText();
        boolean flipped = name.startsWith("RIGHT_");
        Type type = Stream.of(Type.values())
                .filter(known -> known.name().equals(flipped ? name.substring("RIGHT_".length()) : name))
                .filter(known -> Set.of("REGULAR", "CROSS", "ASOF").contains(kind)
                        && node.path("using_columns").isEmpty())
                .findFirst()
                .orElseThrow(() -> new NotSpreadable("it has a " + kind + " join of type " + name));
        Table left = flipped ? second : first;
        Table right = (flipped ? first : second).apartFrom(left, operators);
        Scope both = left.scope().and(right.scope());
        JsonNode condition = both.resolve(node.path("condition"));
        boolean asOf = kind.equals("ASOF");

        Projection leftKeys = new Projection(operators, trees);
        Projection rightKeys = new Projection(operators, trees);
        List<List<String>> keys = List.of(new ArrayList<>(), new ArrayList<>());
        for (JsonNode part : Condition.conjuncts(condition)) {
            for (List<String> ends : List.of(List.of("left", "right"), List.of("right", "left"))) {
                if (isEquality(part, type)
                        && reads(part.path(ends.get(0)), left)
                        && reads(part.path(ends.get(1)), right)) {
                    keys.get(0).add(leftKeys.extract(part.path(ends.get(0))));
                    keys.get(1).add(rightKeys.extract(part.path(ends.get(1))));
                    break;
                }
            }
        }
        // With =, a NULL on the right changes the mark of every left row, whatever its key.
        boolean hashable = !keys.get(0).isEmpty()
                && (type != Type.MARK
                        || Condition.conjuncts(condition).stream().allMatch(part -> isEquality(part, type)));
        Set<String> wanted = both.idsOf(needed);
        Set<String> used = new HashSet<>(wanted);
        used.addAll(Scope.idsIn(condition));
        List<Flow> flows = Stream.of(leftKeys.after(left.flow()), rightKeys.after(right.flow()))
                .map(flow ->
                        flow.keep(flow.columns().stream().filter(used::contains).toList()))
                .toList();
        List<Spread> spreads = spreads(type, asOf, flows, hashable ? keys : List.of());
        String sql = (asOf ? "ASOF " : "") + type.sql + " %s AS b ON "
                + (condition.isObject() ? trees.print(condition).replace("%", "%%") : "true");
        // A side that stays where it is does so after any keyBy or rebalance above it.
        List<Flow> placed = IntStream.range(0, 2)
                .mapToObj(port -> spreads.get(port).equals(Spread.ANY)
                        ? operators.honourSpread(flows.get(port))
                        : flows.get(port))
                .toList();
        Table joined = output(type, placed, spreads, sql, both, wanted);
        // Dividing a side into segments is like dividing it among tasks that each have all of the other.
        Stream.of(0, 1)
                .filter(port ->
                        isCopyable(1 - port, type, asOf) && !spreads.get(port).equals(Spread.EVERYWHERE))
                .max(Comparator.comparing(port -> operators.bytes(flows.get(port))))
                .ifPresent(port -> operators.flowing(joined.flow(), port));
        return joined;
    }

    private static boolean isEquality(JsonNode part, Type type) {
        String comparison = part.path("type").asText();
        return comparison.equals("COMPARE_NOT_DISTINCT_FROM")
                || (comparison.equals("COMPARE_EQUAL") && type != Type.MARK);
    }

    /** Whether an expression reads columns, and only those of one side. */
    private static boolean reads(JsonNode expression, Table side) {
        List<String> columns = Scope.idsIn(expression);
        return !columns.isEmpty() && side.flow().columns().containsAll(columns);
    }

    private static boolean isCopyable(int side, Type type, boolean asOf) {
        // Each task would find its own nearest row in its part of an ASOF join's right side.
        return side == 0 ? type.left.copyable && !asOf : type.right.copyable;
    }

    /** Takes the keys of each side, or nothing if the join cannot be hashed. */
    private List<Spread> spreads(Type type, boolean asOf, List<Flow> flows, List<List<String>> keys) {
        Optional<Integer> copied = Stream.of(1, 0)
                .filter(side -> isCopyable(side, type, asOf) && !operators.isUnbounded(flows.get(side)))
                .min(Comparator.comparing((Integer side) ->
                                !(strategy == Join.Strategy.BROADCAST && broadcastOnRequest.test(flows.get(side))))
                        .thenComparing(side -> operators.bytes(flows.get(side))))
                .filter(side -> keys.isEmpty()
                        || strategy == Join.Strategy.BROADCAST
                        || (strategy == Join.Strategy.AUTO && operators.bytes(flows.get(side)) <= BROADCAST_BYTES));
        if (copied.isPresent()) {
            return copied.get() == 1 ? List.of(Spread.ANY, Spread.EVERYWHERE) : List.of(Spread.EVERYWHERE, Spread.ANY);
        }
        // A key may stand twice on one side and not on the other, so none is dropped.
        return keys.isEmpty()
                ? List.of(Spread.GATHERED, Spread.GATHERED)
                : keys.stream()
                        .map(side -> new Spread(Partitioner.HASH, List.copyOf(side), List.of()))
                        .toList();
    }

    /**
     * The rows stay partitioned as the first side that is not broadcast was. Only that side's columns keep their ids, and
     * only if they are not padded with NULL: under its old id, any other could be taken for a key of that partitioning.
     */
    private Table output(
            Type type, List<Flow> flows, List<Spread> spreads, String sql, Scope scope, Set<String> wanted) {
        Map<String, String> outputs = new LinkedHashMap<>();
        List<SortKey> order = List.of();
        int placing = spreads.get(0).equals(Spread.EVERYWHERE) ? 1 : 0;
        for (int port = 0; port < 2; port++) {
            Side side = port == 0 ? type.left : type.right;
            boolean keepsIds = port == placing && !side.padded;
            for (String id :
                    side == Side.PROBED ? List.<String>of() : flows.get(port).columns()) {
                if (wanted.contains(id)) {
                    outputs.put(id, keepsIds ? id : operators.newColumn());
                }
            }
            if (keepsIds) {
                order = flows.get(port).order();
            }
        }
        List<String> items = new ArrayList<>();
        outputs.forEach((id, out) -> items.add(Sql.as(Sql.name(id), out)));
        order.stream()
                .map(SortKey::column)
                .distinct()
                .filter(id -> !outputs.containsKey(id))
                .map(Sql::name)
                .forEach(items::add);
        Scope result = scope.renamed(outputs);
        List<String> columns = new ArrayList<>(outputs.values());
        if (type == Type.MARK) {
            String mark = operators.newColumn();
            items.add(Sql.as(MARKER.get(0), mark));
            columns.add(mark);
            result = result.and(new Scope(Map.of(MARKER, mark)));
        }
        Function<List<String>, String> select =
                inputs -> Sql.select(items, inputs.get(0) + " AS a " + sql.formatted(inputs.get(1)));
        return new Table(operators.combine(Outline.Kind.JOIN, flows, spreads, select, columns, order), result);
    }
}
