package dev.dataflow.runner.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The numbers from 0, at a steady rate. Its position is the next number. */
public record PacedSource(int rowsPerSecond, long rows) implements Unbounded {
    private static final long LEAST_BATCH_MILLIS = 100;

    @Override
    public List<Column> columns() {
        return GeneratedSource.COLUMNS;
    }

    @Override
    public String identity() {
        return "generate";
    }

    @Override
    public Enumerator open(Database database, @Nullable JsonNode position) {
        if (position != null && !position.isIntegralNumber()) {
            throw Unbounded.unknownPosition();
        }
        return new Pace(position == null ? 0 : position.asLong());
    }

    private final class Pace implements Enumerator {
        private final long first;
        private long next;
        private @Nullable Long before;

        /** The time since the first call, in whole steps of which rows fall due. A clock that is set back adds none. */
        private long elapsed;

        Pace(long first) {
            this.first = first;
            this.next = first;
        }

        @Override
        public Optional<Source> next(long now, long maxBytes) {
            elapsed += before == null ? 0 : Math.max(0, now - before);
            before = now;
            long millis = elapsed - elapsed % LEAST_BATCH_MILLIS;
            long due = first + millis / 1000 * rowsPerSecond + millis % 1000 * rowsPerSecond / 1000;
            long count = Math.min(Math.min(due, rows) - next, Math.max(1, maxBytes / Long.BYTES));
            if (count <= 0) {
                return Optional.empty();
            }
            next += count;
            return Optional.of(new GeneratedSource(next - count, count));
        }

        @Override
        public boolean hasEnded() {
            return next >= rows;
        }

        @Override
        public JsonNode position() {
            return JsonNodeFactory.instance.numberNode(next);
        }
    }
}
