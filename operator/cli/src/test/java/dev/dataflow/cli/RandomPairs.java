package dev.dataflow.cli;

import static dev.dataflow.cli.Script.TOTAL_ORDER;

import dev.dataflow.cli.Script.Rows;
import dev.dataflow.runner.duckdb.Column;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Random steps that have two inputs, which may be one and the same. Each keeps the columns of {@link RandomSources}. */
record RandomPairs(Script script) {
    private static final int MOST_PAIRS = 20_000;

    /** Over the tables $A and $B, with $ALL for their columns. */
    private static final List<String> QUERIES = """
            FROM $A WHERE k IN (SELECT k FROM $B WHERE n > 1)
            FROM $A WHERE k NOT IN (SELECT k FROM $B WHERE n % 3 = 0 AND k IS NOT NULL)
            FROM $A WHERE n NOT IN (SELECT n * 2 FROM $B) OR k IN (SELECT k FROM $B WHERE s = 'a')
            FROM $A a WHERE NOT EXISTS (FROM $B b WHERE a.k = b.k AND b.n > a.n)
            FROM $A a WHERE EXISTS (FROM $B b WHERE a.k IS NOT DISTINCT FROM b.k AND b.s <> a.s) OR n = 0
            FROM $A WHERE x >= ALL (SELECT x FROM $B WHERE x < 1) OR n < ANY (SELECT n - 3 FROM $B)
            FROM $A WHERE k < (SELECT max(k) FROM $B)
            SELECT a.* REPLACE ((SELECT count(*) FROM $B b WHERE b.k = a.k) AS n) FROM $A a
            SELECT a.* REPLACE ((SELECT max(b.k) FROM $B b WHERE b.n < a.n) AS k) FROM $A a
            SELECT a.* REPLACE ((SELECT b.n FROM $B b WHERE b.k = a.k ORDER BY b.n DESC LIMIT 1) AS n) FROM $A a
            SELECT a.* REPLACE ((a.k IN (SELECT k FROM $B b WHERE b.s = a.s))::BIGINT AS n) FROM $A a
            SELECT a.* REPLACE (b.n AS n) FROM $A a ASOF LEFT JOIN $B b ON a.k = b.k AND a.n > b.n
            SELECT a.* REPLACE (b.c AS n) FROM $A a, LATERAL (SELECT count(*) AS c FROM $B WHERE k = a.k AND n < a.n) b
            SELECT k, a.n, b.s, c.x, a.p FROM $A a JOIN $B b USING (k) LEFT JOIN (SELECT k, max(x) AS x FROM $A GROUP BY k) c USING (k)
            WITH c AS MATERIALIZED (SELECT k, count(*) AS c FROM $B GROUP BY k) SELECT a.* FROM $A a JOIN c USING (k) WHERE c >= (SELECT avg(c) FROM c)
            SELECT $ALL FROM $A UNION ALL SELECT $ALL FROM $B
            SELECT $FEW FROM $A UNION SELECT $FEW FROM $B
            SELECT $FEW FROM $A INTERSECT SELECT $FEW FROM $B
            SELECT $FEW FROM $A INTERSECT ALL SELECT $FEW FROM $B
            SELECT $FEW FROM $A EXCEPT SELECT $FEW FROM $B WHERE n > 3
            SELECT $FEW FROM $A EXCEPT ALL SELECT $FEW FROM $B
            (SELECT $ALL FROM $A ORDER BY $ALL LIMIT 5 OFFSET 2) UNION ALL (SELECT $ALL FROM $B ORDER BY k DESC, $ALL LIMIT 9)
            SELECT count(*) * 4 + grouping(k, s) AS n, k, s, sum(x) AS x, min(p) AS p FROM (FROM $A UNION ALL BY NAME FROM $B) GROUP BY ROLLUP (k, s)
            SELECT count(DISTINCT a.n) AS n, a.k, b.s, max(b.x) AS x, min(a.p) AS p FROM $A a JOIN $B b ON a.k = b.k GROUP BY CUBE (a.k, b.s)
            """.lines().toList();

    Rows of(Rows left, Rows right) {
        if (script.oneIn(6) && !left.equals(right) && columns(left).equals(columns(right))) {
            Rows both = script.add(
                    null,
                    "union",
                    List.of(left.name(), right.name()),
                    "FROM " + left.name() + " UNION ALL BY NAME FROM " + right.name());
            return script.oneIn(2) ? both : script.select(both, "map", TOTAL_ORDER);
        }
        Rows first = script.atMost(left, MOST_PAIRS / 5);
        Rows second = script.atMost(right, MOST_PAIRS / Math.max(1, script.count(first)));
        return script.oneIn(2) ? join(first, second) : query(first, second);
    }

    private Set<Column> columns(Rows rows) {
        return Set.copyOf(script.oracle().describe(rows.name()));
    }

    private Rows query(Rows left, Rows right) {
        String query = script.pick(QUERIES)
                .replace("$ALL", TOTAL_ORDER)
                .replace("$FEW", "n % 2 AS n, k, s, sign(x)::DOUBLE AS x, p")
                .replace("$A", left.name())
                .replace("$B", right.name());
        return script.add(null, "sql", query, query);
    }

    private Rows join(Rows left, Rows other) {
        String type = script.pick("inner", "inner", "left", "right", "full", "semi", "anti", "cross");
        boolean using = !type.equals("cross") && script.oneIn(5);
        Rows right = script.select(other, "map", "n AS n2, s AS s2, x AS x2, p AS p2, k" + (using ? "" : " AS k2"));
        Map<String, String> join = new TreeMap<>(Map.of("with", right.name(), "type", type));
        String on = "";
        if (using) {
            join.put("using", "k");
            on = " USING (k)";
        } else if (!type.equals("cross")) {
            join.put("condition", condition());
            on = " ON " + join.get("condition");
        }
        join.put("strategy", script.pick("auto", "shuffle", type.matches("right|full") ? "shuffle" : "broadcast"));
        Rows input = script.oneIn(4) ? script.pass(left, "keyBy", script.pick("k", "n % 3")) : left;
        Rows joined = script.add(input, "join", join, "FROM $IN " + type + " JOIN " + right.name() + on);
        if (type.matches("semi|anti")) {
            return script.pass(joined, "rebalance", Map.of());
        }
        String key = using ? "k" : script.pick("k", "k2 AS k", "coalesce(k, k2) AS k");
        Rows mixed =
                script.select(joined, "map", key + script.pick(", n, s2 AS s, x, p", ", n2 AS n, s, x2 AS x, p2 AS p"));
        return input.equals(left) ? mixed : script.pass(mixed, "rebalance", Map.of());
    }

    private String condition() {
        return script.pick(
                "k = k2",
                "k = k2",
                "k = k2 AND s = s2",
                "k2 = k AND n > n2",
                "k = k2 AND n2 < 5 AND s <> 'a'",
                "k IS NOT DISTINCT FROM k2",
                "n = n2 AND n = n2 % 7",
                "n = n2 + 3 AND k <= k2",
                "x = -x2",
                "n = x2",
                "p = p2 AND k <> k2",
                "k < k2",
                "n BETWEEN n2 - 1 AND n2 + 1",
                "k = k2 OR n = n2");
    }
}
