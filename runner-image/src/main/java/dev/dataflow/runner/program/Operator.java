package dev.dataflow.runner.program;

import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.spec.Limits;
import dev.dataflow.runner.cache.CachedSource;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.sink.SinkTarget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node of the outline, with its SQL. In the SQL, an operator's rows are the relation {@link #relation}, and the
 * rows of its feeds of one port together are {@link #input}.
 *
 * @param sql a SELECT over its input, or for a source over its scan
 * @param mergeSql if its feeds can be combined before an exchange, the same result from what they then hold
 * @param flowingPort the port whose rows it can take a segment at a time, once it has all of the others
 */
public record Operator(
        int id,
        String step,
        Outline.Kind kind,
        List<Feed> feeds,
        String sql,
        @Nullable String mergeSql,
        @Nullable Integer flowingPort,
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

    /** Whether it keeps all rows of a port, to meet each segment of another, as a join does with its build side. */
    public boolean buildsOn(int port) {
        return flowingPort != null && flowingPort != port;
    }

    /** Whether, in a stream, it takes the rows of a bounded feed only at the start. Each run reads a join's build side anew, and sets its bad rows aside. */
    public boolean takesOnce(Feed feed) {
        return !buildsOn(feed.port())
                && !(body instanceof Body.Write write && write.target().holds() == SinkTarget.Holds.BAD_ROWS);
    }

    Outline.Node outline(boolean streaming) {
        Outline.Size size = body instanceof Body.Read read
                ? new Outline.Size(read.source().bytes(), read.source().maxTasks())
                : null;
        if (body instanceof Body.SetAside) {
            size = new Outline.Size(0, Limits.PARALLELISM);
        }
        String note = mergeSql == null ? null : "in two phases: each task reduces its own rows before an exchange";
        if (body instanceof Body.Read read && read.source() instanceof CachedSource) {
            note = "from the cache";
        }
        if (body instanceof Body.Stateful stateful) {
            note = stateful.state().compact() == null
                    ? "keeps the rows of its open windows"
                    : "keeps a summary for each key and span of time";
        }
        if (body instanceof Body.Write write && write.target().holds() != SinkTarget.Holds.ROWS) {
            note = "writes the rows that are set aside to "
                    + write.target().spec().path();
        }
        if (body instanceof Body.Opaque opaque) {
            note = "runs in one task: " + opaque.reason();
        }
        return new Outline.Node(
                id,
                step,
                kind,
                feeds.stream().map(feed -> feed.outline(buildsOn(feed.port()))).toList(),
                size,
                streaming,
                note);
    }
}
