package dev.dataflow.model.status;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.dataflow.model.report.Result;
import dev.dataflow.model.spec.JobSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the operator knows of a job's current run. Every field is unset until the operator has seen the job. */
public record JobStatus(
        @JsonPropertyDescription("Pending, Planning, Running, Suspended, Succeeded or Failed.") @Nullable
        Phase phase,

        @JsonPropertyDescription("A stable code for why the job waits or failed.") @Nullable
        String reason,

        @JsonPropertyDescription("Why the job waits or failed, and what to do about it.") @Nullable
        String message,

        @JsonPropertyDescription(
                "Complete, Failed and Suspended, as a Job has them; Ready, Reconciling and Stalled, for Flux and Helm.")
        @Nullable
        List<Condition> conditions,

        @JsonPropertyDescription("The generation of the spec that this status describes.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("The number of the run, from 1. An edit that can change the result, or a new value of"
                + " the annotation dataflow.dev/rerun, starts the next.")
        @Nullable
        Integer run,

        @JsonPropertyDescription("A digest of all that starts a new run when it changes.") @Nullable
        String fingerprint,

        @JsonPropertyDescription("How the run's tasks are scheduled.")
        JobSpec.@Nullable ExecutionMode execution,

        @JsonPropertyDescription("When the run started.") @Nullable
        String startTime,

        @JsonPropertyDescription("When the run succeeded or failed.") @Nullable
        String completionTime,

        @JsonPropertyDescription("The run in brief, for kubectl get.") @Nullable
        Progress progress,

        @JsonPropertyDescription("The stages of the plan, without the plan and finish tasks.") @Nullable
        List<StageStatus> stages,

        @JsonPropertyDescription("A stream's last checkpoint. Unset: it has made none.") @Nullable
        CheckpointStatus checkpoint,

        @JsonPropertyDescription(
                "How many unreadable rows were set aside, once the run has succeeded or as of a stream's last checkpoint. Unset: none.")
        @Nullable
        Long badRows,

        @JsonPropertyDescription("The rows of each take step, once the run has succeeded.") @Nullable
        List<Result> results) {

    /** The printer columns. */
    public record Progress(
            @JsonPropertyDescription("Finished stages, of all. Unset until the job is planned.") @Nullable
            String stages,

            @JsonPropertyDescription("Finished tasks, of all. Unset until the job is planned.") @Nullable
            String tasks,

            @JsonPropertyDescription("How long the run has taken.")
            String duration) {}

    /** A standard Kubernetes condition. */
    public record Condition(
            @JsonPropertyDescription("Complete, Failed, Suspended, Ready, Reconciling or Stalled.")
            String type,

            @JsonPropertyDescription("True or False.") String status,

            @JsonPropertyDescription("A stable code for why it has this status.")
            String reason,

            @JsonPropertyDescription("The same, in words.") String message,

            @JsonPropertyDescription("When it got this status.")
            String lastTransitionTime,

            @JsonPropertyDescription("The generation of the spec that it describes.")
            long observedGeneration) {}
}
