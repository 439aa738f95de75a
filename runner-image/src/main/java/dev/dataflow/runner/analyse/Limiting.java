package dev.dataflow.runner.analyse;

import dev.dataflow.model.plan.Outline;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.program.Spread;
import java.util.List;

/** The first rows: each task keeps as many as could be among them, and one task picks. No full sort is needed. */
final class Limiting {
    private Limiting() {}

    static Operators.Primitive of(List<SortKey> order, long limit, long offset) {
        Wrap pick = first(order, limit, offset);
        long candidates = limit > Long.MAX_VALUE - offset ? Long.MAX_VALUE : limit + offset;
        return new Operators.Primitive(
                Outline.Kind.LIMIT, Spread.GATHERED, pick, new Operators.Phases(first(order, candidates, 0), pick));
    }

    private static Wrap first(List<SortKey> order, long limit, long offset) {
        return from -> "SELECT * FROM " + from + SortKey.orderBy(order)
                + (limit == Long.MAX_VALUE ? "" : " LIMIT " + limit)
                + (offset == 0 ? "" : " OFFSET " + offset);
    }
}
