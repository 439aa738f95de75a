package dev.dataflow.model.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a job computes, and how its pods are made. */
@ValidationRule(
        value =
                "(has(self.volume) ? self.volume.claimName : '') == (has(oldSelf.volume) ? oldSelf.volume.claimName : '')",
        message = "volume cannot change, since the job's scratch files are on it; delete the job and apply it again")
public record JobSpec(
        @Required
        @Size(min = 1, max = Limits.STEPS)
        @JsonPropertyDescription("The steps. Each has one operation and reads the step above it, unless it has"
                + " 'from'. Expressions are DuckDB SQL. Every step must lead to a write or a take.")
        List<Step> pipeline,

        @JsonPropertyDescription(
                "How tasks are run. Stages: a stage reads when its parents have finished. Unset: Stages.")
        @Nullable
        ExecutionMode execution,

        @Min(1)
        @Max(Limits.PARALLELISM)
        @JsonPropertyDescription("Tasks per stage. Unset: from the size of the data, and a small job whose steps"
                + " set none either runs whole in its first pod.")
        @Nullable
        Integer parallelism,

        @Min(1)
        @Max(Limits.PARALLELISM)
        @JsonPropertyDescription("How many of the job's pods run at once. Unset: the chart's value.")
        @Nullable
        Integer maxRunningPods,

        @JsonPropertyDescription(
                "The shared volume, which holds inputs, outputs and scratch files. Unset: the chart's claim.")
        @Nullable
        SharedVolume volume,

        @JsonPropertyDescription(
                "Names to strings. $day in SQL acts as a quoted literal, and can never become SQL. ${day} in a path must be one name. Unset: none.")
        @Nullable
        Map<String, String> params,

        @Size(min = 1, max = Limits.NAME_LENGTH)
        @JsonPropertyDescription("The time zone of the job's SQL, such as Europe/Oslo. Unset: UTC.")
        @Nullable
        String timeZone,

        @JsonPropertyDescription("Settings of the job's pods. Each field that is set replaces the chart's value.")
        @Nullable
        Runner runner,

        @JsonPropertyDescription("How often a failing task is tried.") @Nullable
        Retry retry,

        @JsonPropertyDescription("Whether steps that need no exchange between them run in one task. Unset: true.")
        @Nullable
        Boolean chaining) {

    /** How the tasks of a run are scheduled. */
    public enum ExecutionMode {
        @JsonProperty("Stages")
        STAGES
    }

    /** The claim that every pod of the job mounts. */
    public record SharedVolume(
            @Required
            @Size(min = 1, max = 253)
            @JsonPropertyDescription("A PersistentVolumeClaim in the job's namespace. With a ReadWriteOnce claim,"
                    + " all pods are kept on one node. Every job on a claim can read all of it.")
            String claimName) {}

    /** The budget of attempts. */
    public record Retry(
            @Min(1)
            @Max(100)
            @JsonPropertyDescription("Attempts per task. Lost pods have a larger budget of their own; wrong SQL"
                    + " or data is never retried. Unset: 4.")
            @Nullable
            Integer maxAttempts) {}

    public int maxAttempts() {
        return requireNonNullElse(retry == null ? null : retry.maxAttempts(), 4);
    }
}
