package dev.dataflow.cli;

import static dev.dataflow.cli.Script.TOTAL_ORDER;

import dev.dataflow.cli.Script.Rows;
import dev.dataflow.runner.duckdb.Sql;
import java.util.List;
import java.util.Map;

/** Random steps that have one input. Each keeps the columns of {@link RandomSources}. */
record RandomSteps(Script script) {
    Rows after(Rows input) {
        return switch (script.below(14)) {
            case 0, 1, 2 -> filter(input);
            case 3 -> rowWise(input);
            case 4 -> spread(input);
            case 5, 6 -> aggregate(input);
            case 7 -> timeWindow(input);
            case 8, 9 -> windowFunction(input);
            case 10 -> distinct(input);
            case 11 -> sort(input);
            default -> followOrder(input.order() == null ? sort(input) : input);
        };
    }

    /** Most of these are handed down to the steps above. */
    Rows filter(Rows input) {
        String someKey = script
                .oracle()
                .strings("SELECT CAST(k AS VARCHAR) FROM " + input.name()
                        + " WHERE k IS NOT NULL ORDER BY hash(n), 1 LIMIT 1")
                .stream()
                .map(Sql::text)
                .findFirst()
                .orElse("NULL");
        return script.filter(
                input,
                script.pick(
                        "n % 3 > 0",
                        "n > 2",
                        "n BETWEEN 2 AND 200 OR n IS NULL",
                        "k IS NOT NULL",
                        "k IS NULL OR s = 'a'",
                        "k = " + someKey,
                        "k >= " + someKey,
                        "k IS DISTINCT FROM " + someKey,
                        "s IN ('a', 'NULL', 'c', 'd', 'e', 'f')",
                        "s IS NULL",
                        "s > 'a' AND n <> 3",
                        "s NOT LIKE 'b%'",
                        "x > 0.5",
                        "x <= 0",
                        "n IN (SELECT * FROM range(200))",
                        "n < 0"));
    }

    private Rows rowWise(Rows input) {
        return switch (script.below(4)) {
            case 0 -> script.pass(input, "assert", "n IS NULL OR n = n");
            case 1 -> script.select(input, "flatMap", "n, k, unnest([s, s || '!'][:abs(n) % 3]) AS s, x, p");
            default ->
                script.extend(
                        input,
                        script.pick(
                                "s || n % 2 AS s", "n % 5 - 2 AS n", "-x AS x", "CASE WHEN n % 4 > 0 THEN k END AS k"));
        };
    }

    Rows spread(Rows input) {
        Rows keyed = input;
        if (!script.oneIn(3)) {
            keyed = script.pass(input, "keyBy", keys());
            keyed = script.oneIn(2) ? windowFunction(keyed) : filter(keyed);
        }
        return script.pass(keyed, "rebalance", Map.of());
    }

    private String keys() {
        return script.pick("k", "k", "s, n % 2", "x", "p", "k, s", "n % 5 AS a, a % 2 AS b, k");
    }

    private Rows aggregate(Rows input) {
        String numbers = script.pick(
                        "count(*)",
                        "count(DISTINCT k)",
                        "(sum(n) % 999)::BIGINT",
                        "count(x) FILTER (n > 3)",
                        "count(k)")
                + " AS n, " + script.pick("sum(x)", "round(avg(n) * 4) / 4", "max(x)", "median(n)") + " AS x";
        return switch (script.below(5)) {
            case 0 -> script.select(input, "aggregate", numbers + ", min(k) AS k, max(s) AS s, min(p) AS p");
            case 1 -> grouped(input, "k", numbers + ", min(s) AS s, max(p) AS p");
            case 2 -> grouped(input, "p", numbers + ", max(k) AS k, max(s) AS s");
            case 3 -> grouped(input, "x, n % 2 AS n", "min(k) AS k, min(s) AS s, first(p ORDER BY p) AS p");
            default -> grouped(input, "s, k", numbers + ", min(p) AS p");
        };
    }

    private Rows grouped(Rows input, String keys, String list) {
        return script.add(
                script.pass(input, "keyBy", keys),
                "aggregate",
                list,
                "SELECT " + keys + ", " + list + " FROM $IN GROUP BY " + (keys.contains(",") ? "1, 2" : "1"));
    }

    /** Windows of 10 seconds, where n is a time in seconds. */
    private Rows timeWindow(Rows input) {
        Rows keyed = script.pass(script.filter(input, "n IS NOT NULL"), "keyBy", "k");
        String kind = script.pick("size", "slide", "gap");
        String time = "make_timestamp((n - 20) * 1000000)";
        String starts = switch (kind) {
            case "size" -> "floor(n / 10)::BIGINT * 10";
            case "slide" -> "floor(n / 5)::BIGINT * 5 - unnest([0, 5])";
            default ->
                "(SELECT max(n) FROM $IN AS opener WHERE opener.k IS NOT DISTINCT FROM event.k AND opener.n <= event.n"
                        + " AND NOT EXISTS (FROM $IN AS earlier WHERE earlier.k IS NOT DISTINCT FROM opener.k"
                        + " AND earlier.n BETWEEN opener.n - 9 AND opener.n - 1))";
        };
        Map<String, String> window = kind.equals("slide")
                ? Map.of("time", time, "size", "10s", kind, "5s")
                : Map.of("time", time, kind, "10s");
        String list = "count(*) / 4 AS x, min(s) AS s, min(p) AS p";
        Rows counted = script.add(
                script.pass(keyed, "window", window),
                "aggregate",
                list,
                "SELECT k, make_timestamp((opens - 20) * 1000000) AS window_start, " + list + " FROM (SELECT *, "
                        + starts + " AS opens FROM $IN AS event) GROUP BY k, opens");
        return script.select(counted, "map", "epoch(window_start)::BIGINT AS n, k, s, x, p");
    }

    private Rows windowFunction(Rows input) {
        return script.extend(
                input,
                script.pick(
                        "count(*) OVER (PARTITION BY k) AS n",
                        "rank() OVER (PARTITION BY s, k ORDER BY x) AS n",
                        "dense_rank() OVER (ORDER BY k DESC) AS n",
                        "count(*) OVER (PARTITION BY k, s) - count(*) OVER (PARTITION BY x) AS n",
                        "max(k) OVER (PARTITION BY p) AS k",
                        "first_value(n ORDER BY k, n) OVER (PARTITION BY s) AS n",
                        "lag(k) OVER (PARTITION BY n % 3 ORDER BY " + TOTAL_ORDER + ") AS k",
                        "sum(x) OVER (PARTITION BY k ORDER BY n RANGE 3 PRECEDING) AS x"));
    }

    private Rows distinct(Rows input) {
        if (script.oneIn(2)) {
            Rows alike = script.extend(input, "n % 2 AS n");
            return script.add(alike, "distinct", Map.of(), "SELECT DISTINCT * FROM $IN");
        }
        String order = script.pick("x DESC, ", "k DESC, ", "") + TOTAL_ORDER;
        return firstOfEach(input, Map.of("firstBy", order), order);
    }

    private Rows firstOfEach(Rows input, Map<String, String> distinct, String order) {
        String keys = script.pick("k", "k, n % 3", "p", "x");
        return script.add(
                script.pass(input, "keyBy", keys),
                "distinct",
                distinct,
                "FROM $IN QUALIFY row_number() OVER (PARTITION BY " + keys + " ORDER BY " + order + ") = 1");
    }

    Rows sort(Rows input) {
        String order = script.pick("k DESC", "k NULLS FIRST", "s NULLS FIRST", "x DESC", "n % 4", "p DESC") + ", "
                + TOTAL_ORDER;
        return script.add(input, "sort", order, "FROM $IN").orderedBy(order);
    }

    /** A step whose answer depends on a sort above it, with perhaps others in between that must keep that order. */
    private Rows followOrder(Rows sorted) {
        String order = String.valueOf(sorted.order());
        Rows input = switch (script.below(4)) {
            case 0 -> script.pass(sorted, "rebalance", Map.of());
            case 1 -> filter(sorted);
            default -> sorted;
        };
        return switch (script.below(5)) {
            case 0 ->
                script.add(
                                input,
                                "extend",
                                "row_number() OVER () AS n",
                                "SELECT * REPLACE (row_number() OVER (ORDER BY " + order + ") AS n) FROM $IN")
                        .orderedBy("n");
            case 1 -> firstOfEach(input, Map.of(), order);
            case 2 -> {
                String list = "last(n#) AS n, first(k#) AS k, list(x#)[2] AS x, first(p#) AS p";
                yield script.add(
                        script.pass(input, "keyBy", "s"),
                        "aggregate",
                        list.replace("#", ""),
                        "SELECT s, " + list.replace("#", " ORDER BY " + order) + " FROM $IN GROUP BY s");
            }
            default -> {
                int rows = script.pick(List.of(0, 3, 100, 100));
                yield script.add(input, "limit", rows, "FROM $IN ORDER BY " + order + " LIMIT " + rows)
                        .orderedBy(order);
            }
        };
    }
}
