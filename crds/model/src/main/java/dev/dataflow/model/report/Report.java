package dev.dataflow.model.report;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.ResultKeys;
import java.util.List;

/** The result of one attempt. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "report")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Report.Planned.class, name = "planned"),
    @JsonSubTypes.Type(value = Report.Committed.class, name = "committed"),
    @JsonSubTypes.Type(value = Report.Published.class, name = "published"),
    @JsonSubTypes.Type(value = Report.Cleaned.class, name = "cleaned"),
    @JsonSubTypes.Type(value = Report.Failed.class, name = "failed")
})
public sealed interface Report {
    /** The run's analysis is committed. */
    record Planned(Outline outline, ResultKeys keys) implements Report {}

    /** The task's output is committed, by this attempt or by an earlier one. */
    record Committed(long rows, long bytes) implements Report {
        public Committed plus(Committed more) {
            return new Committed(rows + more.rows, bytes + more.bytes);
        }
    }

    /** The run has succeeded, and this is what its sinks got. */
    record Published(long rows, long bytes, long badRows, List<Result> results) implements Report {}

    /** The job's scratch files are gone. */
    record Cleaned() implements Report {}

    /** The attempt failed. */
    record Failed(Failure failure) implements Report {}
}
