package dev.dataflow.model.status;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where one stage stands. */
public record StageStatus(
        @JsonPropertyDescription("The stage's number, as in explain and the label dataflow.dev/stage.")
        String name,

        @JsonPropertyDescription("The steps that it runs.") List<String> steps,

        @JsonPropertyDescription("Pending, Running, Suspended, Succeeded, Failed, or Reused from an earlier run.")
        Phase phase,

        @JsonPropertyDescription("Its number of tasks. Without a set parallelism, this may shrink when it starts.")
        int tasks,

        @JsonPropertyDescription("Tasks that have a pod now.")
        int running,

        @JsonPropertyDescription("Tasks whose output is committed.")
        int succeeded,

        @JsonPropertyDescription("Attempts that failed or were lost.")
        int failedAttempts,

        @JsonPropertyDescription(
                "Rows that its finished tasks wrote to exchanges and sinks; in a stream, its tasks since they last started.")
        long rowsOut,

        @JsonPropertyDescription("The same in bytes.") long bytesOut,

        @JsonPropertyDescription("When its first task was started.") @Nullable
        String startTime,

        @JsonPropertyDescription("When its last task was seen to finish.") @Nullable
        String completionTime) {}
