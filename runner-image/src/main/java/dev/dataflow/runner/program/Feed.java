package dev.dataflow.runner.program;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.model.plan.Outline;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.exchange.Spread;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an operator takes from another. Its SQL runs in the producer's task.
 *
 * @param port which of the operator's inputs it is part of, from 0
 * @param sql a SELECT over the producer's relation
 * @param partialSql the same rows, reduced, if the consumer can merge such
 */
public record Feed(
        int link,
        int from,
        int port,
        Spread spread,
        String sql,
        @Nullable String partialSql) {
    /** What is written when the rows go through an exchange. */
    public String exchangedSql() {
        return requireNonNullElse(partialSql, sql);
    }

    Outline.Link outline(boolean blocks) {
        List<String> keys = Stream.concat(
                        spread.keys().stream(), spread.order().stream().map(SortKey::sql))
                .toList();
        return new Outline.Link(link, from, spread.partitioner(), keys, blocks);
    }
}
