package dev.dataflow.runner.program;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.runner.cache.CachedSource;
import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.source.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an operator has besides its SQL. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "body")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Body.Query.class, name = "query"),
    @JsonSubTypes.Type(value = Body.Opaque.class, name = "opaque"),
    @JsonSubTypes.Type(value = Body.Read.class, name = "read"),
    @JsonSubTypes.Type(value = Body.SetAside.class, name = "setAside"),
    @JsonSubTypes.Type(value = Body.Store.class, name = "store"),
    @JsonSubTypes.Type(value = Body.Stateful.class, name = "stateful"),
    @JsonSubTypes.Type(value = Body.Write.class, name = "write"),
    @JsonSubTypes.Type(value = Body.Take.class, name = "take")
})
public sealed interface Body {
    /** Nothing more. */
    record Query() implements Body {}

    /** The reason for which its SQL is not spread. */
    record Opaque(String reason) implements Body {}

    /** Its input is these columns of a source. */
    record Read(
            @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "source")
            @JsonSubTypes(@JsonSubTypes.Type(CachedSource.class))
            Source source,

            List<Column> wanted,
            @Nullable EventTime eventTime)
            implements Body {
        public Read(Source source, List<Column> wanted) {
            this(source, wanted, null);
        }
    }

    /** Its input is the rows that cannot be read in each batch of its step's unbounded source. */
    record SetAside() implements Body {}

    /** It remembers rows of a stream. */
    record Stateful(State state) implements Body {}

    /** Its rows go through the cache. */
    record Store(ResultCache.Slot slot) implements Body {}

    /** Its rows go to files. */
    record Write(SinkTarget target, List<String> partitionBy, boolean keepsOrder) implements Body {}

    /** Its rows go to the report. */
    record Take(List<String> columns, Assignment.ResultForm form) implements Body {}
}
