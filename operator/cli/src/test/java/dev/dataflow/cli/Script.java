package dev.dataflow.cli;

import dev.dataflow.model.Json;
import dev.dataflow.runner.duckdb.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The steps of a random pipeline as they are made. DuckDB computes each at once, as a table of the step's name. */
final class Script {
    /** Rows that it does not tell apart are equal. */
    static final String TOTAL_ORDER = "n, k, s, x, p";

    private final Random random;
    private final Database oracle;

    /** Whether some steps are cached, so that a second run of the pipeline starts from them. */
    private final boolean caches;

    private final List<String> steps = new ArrayList<>();

    /**
     * A step's rows.
     *
     * @param order the ORDER BY that they must come in, as far as that is known
     */
    record Rows(String name, @Nullable String order) {
        Rows orderedBy(@Nullable String known) {
            return new Rows(name, known);
        }
    }

    Script(long seed, Database oracle) {
        this.random = new Random(seed * 7919);
        this.oracle = oracle;
        this.caches = seed % 5 == 4;
    }

    String yaml() {
        return String.join("\n", steps) + "\n";
    }

    Database oracle() {
        return oracle;
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int cases) {
        return below(cases) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    String pick(String... choices) {
        return pick(List.of(choices));
    }

    long count(Rows rows) {
        return Long.parseLong(
                oracle.strings("SELECT count(*) FROM " + rows.name()).get(0));
    }

    String nextName() {
        return "t" + (steps.size() + 1);
    }

    /** Adds a step, and takes the query that it must equal, in which {@code $IN} is its input. */
    Rows add(@Nullable Rows input, String operation, Object value, String sql) {
        String name = nextName();
        Map<String, Object> step = new TreeMap<>(Map.of("name", name, operation, value));
        if (input != null) {
            step.put("from", input.name());
        }
        if (oneIn(4)) {
            step.put("parallelism", pick(List.of(1, 2, 5)));
        } else if (oneIn(10)) {
            step.put("chain", false);
        }
        if (caches && steps.size() % 3 == 2 && !operation.matches("keyBy|rebalance|window|write|take")) {
            step.put("cache", "1h");
        }
        steps.add("- " + Json.write(step));
        oracle.execute("CREATE TABLE " + name + " AS " + (input == null ? sql : sql.replace("$IN", input.name())));
        return new Rows(name, null);
    }

    /** A step that changes neither the rows nor their order. */
    Rows pass(Rows input, String operation, Object value) {
        return add(input, operation, value, "FROM $IN").orderedBy(input.order());
    }

    Rows select(Rows input, String operation, String list) {
        return add(input, operation, list, "SELECT " + list + " FROM $IN");
    }

    Rows extend(Rows input, String item) {
        return add(input, "extend", item, "SELECT * REPLACE (" + item + ") FROM $IN");
    }

    Rows filter(Rows input, String predicate) {
        return add(input, "filter", predicate, "FROM $IN WHERE " + predicate).orderedBy(input.order());
    }

    /** At most so many rows, the same ones however they are computed. */
    Rows atMost(Rows input, long rows) {
        if (count(input) <= rows) {
            return input;
        }
        Rows keyed = pass(input, "keyBy", "abs(n) % " + (rows - 1));
        return add(
                keyed,
                "distinct",
                Map.of("firstBy", TOTAL_ORDER),
                "FROM $IN QUALIFY row_number() OVER (PARTITION BY abs(n) % " + (rows - 1) + " ORDER BY " + TOTAL_ORDER
                        + ") = 1");
    }
}
