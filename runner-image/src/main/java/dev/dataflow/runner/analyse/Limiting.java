package dev.dataflow.runner.analyse;

import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.exchange.Spread;
import java.util.List;

/** The first rows: each task keeps as many as could be among them, and one task picks. No full sort is needed. */
final class Limiting {
    private Limiting() {}

    static Operators.Primitive of(List<SortKey> order, long limit, long offset) {
        Wrap pick = first(order, limit, offset);
        long candidates = limit > Long.MAX_VALUE - offset ? Long.MAX_VALUE : limit + offset;
        // The link's keys tell the compiler that the first rows may lie anywhere in the input.
        Spread gathered = new Spread(Partitioner.GATHER, List.of(), order);
        return new Operators.Primitive(
                Outline.Kind.LIMIT, gathered, pick, new Operators.Phases(first(order, candidates, 0), pick));
    }

    /** One row for each key, which each task can pick among its own first. */
    static Operators.Primitive firstOfEach(List<String> keys, List<SortKey> order) {
        Wrap pick = from -> order.isEmpty()
                ? "SELECT DISTINCT ON (" + Sql.names(keys) + ") * FROM " + from
                : "SELECT * FROM " + from + " QUALIFY row_number() OVER (PARTITION BY " + Sql.names(keys)
                        + SortKey.orderBy(order) + ") = 1";
        return new Operators.Primitive(Outline.Kind.PER_KEY, Spread.by(keys), pick, new Operators.Phases(pick, pick));
    }

    private static Wrap first(List<SortKey> order, long limit, long offset) {
        return from -> "SELECT * FROM " + from + SortKey.orderBy(order)
                + (limit == Long.MAX_VALUE ? "" : " LIMIT " + limit)
                + (offset == 0 ? "" : " OFFSET " + offset);
    }
}
