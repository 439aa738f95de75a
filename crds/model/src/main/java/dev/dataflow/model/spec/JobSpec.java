package dev.dataflow.model.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.time.Duration;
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
                "How tasks are run. Stages: a stage reads when its parents have finished. Pipelined: connected tasks run together, and read each segment as it appears. Unset: Pipelined if a source is unbounded, otherwise Stages.")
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

        @JsonPropertyDescription("How often a stream saves its state and publishes its rows, and where.") @Nullable
        Checkpoint checkpoint,

        @JsonPropertyDescription("Whether steps that need no exchange between them run in one task. Unset: true.")
        @Nullable
        Boolean chaining,

        @JsonPropertyDescription(
                "Whether a task that takes much longer than the others of its stage gets a second attempt beside it. Unset: false.")
        @Nullable
        Boolean speculation,

        @JsonPropertyDescription(
                "true ends the job's pods and starts no more, until it is false again. Finished tasks are kept, and a stream takes a last checkpoint. Unset: false.")
        @Nullable
        Boolean suspend,

        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription(
                "How long a run may take, counted from its start or its last resumption. Unset: for ever.")
        @Nullable
        Integer activeDeadlineSeconds,

        @Min(0)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription(
                "How long after it has succeeded or failed the job is deleted. Its output stays. Unset: it is kept.")
        @Nullable
        Integer ttlSecondsAfterFinished,

        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription(
                "How long a pod may fail to start, for want of its image, a Secret or a claim. Waiting for quota, a queue or a free node does not count. Unset: 600.")
        @Nullable
        Integer startTimeoutSeconds) {

    /** How the tasks of a run are scheduled. */
    public enum ExecutionMode {
        @JsonProperty("Stages")
        STAGES,
        @JsonProperty("Pipelined")
        PIPELINED
    }

    /** The checkpoints of a stream. */
    public record Checkpoint(
            @Pattern(Window.DURATION)
            @JsonPropertyDescription(
                    "The time between checkpoints, such as 1s or 5m. Sinks publish at each. Unset: 10s.")
            @Nullable
            String interval,

            @Size(min = 1, max = Limits.PATH_LENGTH)
            @JsonPropertyDescription(
                    "A folder that keeps the last checkpoint past the job's deletion. A new job with this path resumes from it. Unset: it is deleted with the job.")
            @Nullable
            String path) {}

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
            Integer maxAttempts,

            @JsonPropertyDescription(
                    "A task that runs out of memory is tried again with twice as much, up to this. Unset: 8 times its limit.")
            @Nullable
            Quantity maxMemory) {}

    /** Whether a source is unbounded. */
    public boolean streams() {
        return pipeline.stream().anyMatch(Step::unbounded);
    }

    public ExecutionMode mode() {
        return requireNonNullElse(execution, streams() ? ExecutionMode.PIPELINED : ExecutionMode.STAGES);
    }

    public Duration checkpointInterval() {
        return Window.duration(requireNonNullElse(checkpoint == null ? null : checkpoint.interval(), "10s"));
    }

    public @Nullable String checkpointPath() {
        return checkpoint == null ? null : checkpoint.path();
    }

    public String zone() {
        return requireNonNullElse(timeZone, "UTC");
    }

    public boolean suspends() {
        return Boolean.TRUE.equals(suspend);
    }

    public Duration startTimeout() {
        return Duration.ofSeconds(requireNonNullElse(startTimeoutSeconds, 600));
    }

    public int maxAttempts() {
        return requireNonNullElse(retry == null ? null : retry.maxAttempts(), 4);
    }
}
