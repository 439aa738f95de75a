package dev.dataflow.cli;

import dev.dataflow.model.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** A seeded pipeline, and the same steps as one SQL query. Every step keeps the columns n, k, s and x. */
final class RandomPipeline {
    private static final String TOTAL_ORDER = "n, k, s, x";

    private final Random random;
    private final List<String> steps = new ArrayList<>();
    private final List<String> tables = new ArrayList<>();

    /** The ORDER BY that the rows must have come in, while no step has changed its columns. */
    private String order;

    RandomPipeline(long seed) {
        random = new Random(seed * 7919);
        source();
        for (int i = random.nextInt(6); i >= 0; i--) {
            randomStep();
        }
    }

    String yaml() {
        return String.join("\n", steps) + "\n- write: {path: out, mode: overwrite, allowEmpty: true}\n";
    }

    String sql() {
        return "WITH " + String.join(", ", tables) + " FROM " + last() + (order == null ? "" : " ORDER BY " + order);
    }

    boolean isOrdered() {
        return order != null;
    }

    private String last() {
        return "t" + tables.size();
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private void edge(String operation, Object value) {
        steps.add("- {" + operation + ": " + Json.write(value) + "}");
    }

    private void add(String operation, Object value, String sql) {
        String placement =
                pick("", "", "", "", "", ", parallelism: 1", ", parallelism: 2", ", parallelism: 5", ", chain: false");
        tables.add("t" + (tables.size() + 1) + " AS (" + sql.replace("$IN", last()) + ")");
        steps.add("- {name: " + last() + ", " + operation + ": " + Json.write(value) + placement + "}");
    }

    private void select(String operation, String list) {
        add(operation, list, "SELECT " + list + " FROM $IN");
    }

    /** NULLs, negative and skewed keys, NaN, and doubles whose sums are exact. */
    private void source() {
        int rows = Integer.parseInt(pick("0", "1", "7", "300", "3000"));
        add("generate", Map.of("rows", rows), "FROM range(" + rows + ") AS r(id)");
        select(
                "map",
                "id AS n, "
                        + pick(
                                "nullif(id % 7 - 3, 2)",
                                "CASE WHEN id % 10 > 0 THEN -1 ELSE id END", "(id % 3)::TINYINT")
                        + " AS k, ['a', 'B', '', NULL, 'é,\"'][id % 5 + 1] AS s, CASE WHEN id = 5 THEN 'nan'::DOUBLE ELSE nullif(id % 9, 4) / 4 END AS x");
    }

    private void randomStep() {
        switch (random.nextInt(15)) {
            case 11, 12 -> join();
            case 13 -> distinct();
            case 14 -> add("assert", "n IS NULL OR n = n", "FROM $IN");
            case 0 -> {
                String predicate = pick(
                        "n % 3 > 0",
                        "k IS NOT NULL",
                        "s IN ('a', 'B', 'c', 'd', 'e', 'f')",
                        "x > 0.5",
                        "n < 0",
                        "n IN (SELECT * FROM range(200))",
                        "false");
                add("filter", predicate, "FROM $IN WHERE " + predicate);
            }
            case 1 -> extend(pick("upper(s) AS s", "k * -2 AS k", "x + 1 AS x", "coalesce(k, n) AS k"));
            case 2 -> {
                select("flatMap", "n, k, unnest([s, s || '!'][:n % 3]) AS s, x");
                order = null;
            }
            case 3 -> {
                String keys = pick("k", "s, n % 2", "x");
                edge("keyBy", keys);
                extend("n + 1 AS n");
                edge("rebalance", Map.of());
                extend("n - 1 AS n");
            }
            case 4 -> union();
            case 5, 6 -> aggregate();
            case 7 ->
                extend(pick(
                        "count(*) OVER (PARTITION BY k) AS n",
                        "rank() OVER (PARTITION BY s, k ORDER BY x) AS n",
                        "max(k) OVER () AS k"));
            case 8 -> {
                sort();
                int rows = Integer.parseInt(pick("0", "3", "100"));
                add("limit", rows, "FROM $IN ORDER BY " + order + " LIMIT " + rows);
            }
            case 9 -> {
                sort();
                add(
                        "extend",
                        "row_number() OVER () AS n",
                        "SELECT * REPLACE (row_number() OVER (ORDER BY " + order + ") AS n) FROM $IN");
                order = "n";
            }
            default -> sort();
        }
    }

    private void extend(String item) {
        add("extend", item, "SELECT * REPLACE (" + item + ") FROM $IN");
        order = null;
    }

    private void sort() {
        order = pick("k DESC", "s NULLS FIRST", "x DESC", "n % 4") + ", " + TOTAL_ORDER;
        if (random.nextBoolean()) {
            edge("rebalance", Map.of());
        }
        add("sort", order, "FROM $IN");
    }

    private void union() {
        String first = last();
        if (random.nextBoolean()) {
            source();
        } else {
            select("map", "x, s, k, -n AS n");
        }
        add("union", List.of(first, last()), "FROM " + first + " UNION ALL BY NAME FROM $IN");
        order = null;
    }

    private void join() {
        String left = last();
        if (random.nextBoolean()) {
            source();
        }
        add("map", "n AS n2, k AS k2, s AS s2", "SELECT n AS n2, k AS k2, s AS s2 FROM $IN");
        add("distinct", Map.of(), "SELECT DISTINCT * FROM $IN");
        add("filter", "n2 < 12", "FROM $IN WHERE n2 < 12");
        String right = last();
        add("map", "*", "FROM " + left);
        steps.add(steps.remove(steps.size() - 1).replace("{name", "{from: " + left + ", name"));
        if (random.nextBoolean()) {
            edge("keyBy", "n % 3");
        }
        String type = pick("inner", "left", "right", "full", "semi", "anti");
        String condition =
                pick("k = k2", "k = k2 AND s = s2", "n = k2 + 3 AND n2 > k", "n < n2 - 5", "k IS NOT DISTINCT FROM k2");
        String strategy = type.matches("right|full") ? pick("auto", "shuffle") : pick("auto", "shuffle", "broadcast");
        add(
                "join",
                new TreeMap<>(Map.of("with", right, "condition", condition, "type", type, "strategy", strategy)),
                "FROM $IN " + type + " JOIN " + right + " ON " + condition);
        select("map", type.matches("semi|anti") ? "n, k, s, x" : pick("n, k, s2 AS s, x", "n2 AS n, k2 AS k, s, x"));
        edge("rebalance", Map.of());
        extend("n + 1 AS n");
        order = null;
    }

    private void distinct() {
        edge("keyBy", "k, n % 3");
        add(
                "distinct",
                Map.of("firstBy", TOTAL_ORDER),
                "SELECT DISTINCT ON (k, n % 3) * FROM $IN ORDER BY " + TOTAL_ORDER);
        order = null;
    }

    private void aggregate() {
        String others = pick("count(*)", "count(DISTINCT n)", "sum(n)::BIGINT", "count(x) FILTER (n > 3)") + " AS n, "
                + pick("sum(x)", "avg(n)", "max(x)", "median(n)") + " AS x";
        switch (random.nextInt(3)) {
            case 0 -> select("aggregate", others + ", min(k) AS k, max(s) AS s");
            case 1 -> keyed("k", others + ", min(s) AS s", "1");
            default -> keyed("k % 2 AS k, s", others, "1, 2");
        }
        order = null;
    }

    private void keyed(String keys, String list, String positions) {
        edge("keyBy", keys);
        add("aggregate", list, "SELECT " + keys + ", " + list + " FROM $IN GROUP BY " + positions);
    }
}
