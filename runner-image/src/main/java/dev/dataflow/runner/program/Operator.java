package dev.dataflow.runner.program;

import dev.dataflow.model.plan.Outline;
import dev.dataflow.runner.cache.CachedSource;
import dev.dataflow.runner.duckdb.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node of the outline, with its SQL. In the SQL, an operator's rows are the relation {@link #relation}, and the
 * rows of its feeds of one port together are {@link #input}.
 *
 * @param sql a SELECT over its input, or for a source over its scan
 * @param mergeSql if its feeds can be combined before an exchange, the same result from what they then hold
 */
public record Operator(
        int id,
        String step,
        Outline.Kind kind,
        List<Feed> feeds,
        String sql,
        @Nullable String mergeSql,
        Body body) {

    public static String relation(int id) {
        return Sql.name("#node" + id);
    }

    public static String input(int id, int port) {
        return Sql.name("#input" + id + "." + port);
    }

    public Feed feed(int link) {
        return feeds.stream().filter(feed -> feed.link() == link).findFirst().orElseThrow();
    }

    public Outline.Node outline() {
        Outline.Size size = body instanceof Body.Read read
                ? new Outline.Size(read.source().bytes(), read.source().maxTasks())
                : null;
        String note = mergeSql == null ? null : "in two phases: each task reduces its own rows before an exchange";
        if (body instanceof Body.Read read && read.source() instanceof CachedSource) {
            note = "from the cache";
        }
        if (body instanceof Body.Opaque opaque) {
            note = "runs in one task: " + opaque.reason();
        }
        return new Outline.Node(
                id, step, kind, feeds.stream().map(Feed::outline).toList(), size, false, note);
    }
}
