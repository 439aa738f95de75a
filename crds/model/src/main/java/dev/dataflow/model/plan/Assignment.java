package dev.dataflow.model.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a runner is told.
 *
 * @param job the job's UID
 * @param attempt the name of this attempt, which is its pod's
 * @param mounts the folders in which absolute paths may lie
 */
public record Assignment(int version, String job, int run, String attempt, List<String> mounts, Work work) {
    public static final int VERSION = 1;

    /** The start of the names of the environment variables, numbered from 0, that carry its JSON to a pod. */
    public static final String VARIABLE = "DATAFLOW_TASK_";

    /** How long after a stage's start its consumers may still be waiting for it in their pods. */
    public static final Duration HEAD_START = Duration.ofMinutes(1);

    /** Where a pod has the shared volume. */
    public static final String DATA_MOUNT = "/data";

    /** What a task does. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "work")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Plan.class, name = "plan"),
        @JsonSubTypes.Type(value = Compute.class, name = "compute"),
        @JsonSubTypes.Type(value = Coordinate.class, name = "coordinate"),
        @JsonSubTypes.Type(value = Finish.class, name = "finish"),
        @JsonSubTypes.Type(value = Cleanup.class, name = "cleanup")
    })
    public sealed interface Work {}

    /**
     * Pins the inputs and analyses the pipeline.
     *
     * @param runIfSmall whether to run the whole job too, if {@link Outline#isSmall()}
     * @param environment a digest of the image and its settings, without which no result is reused
     * @param keep the earlier runs whose files may be reused
     * @param stream if a source is unbounded
     */
    public record Plan(
            Pipeline pipeline,
            String timeZone,
            boolean runIfSmall,
            ResultForm results,
            String environment,
            List<Integer> keep,
            @Nullable Stream stream)
            implements Work {}

    /**
     * What a stream has beside its steps.
     *
     * @param name the job's, which the folder for late rows has by default
     * @param checkpointPath as it was written
     */
    public record Stream(String name, @Nullable String checkpointPath) {}

    /**
     * How the rows of {@code take} steps are reported.
     *
     * @param maxBytes for all of them together
     * @param json whether a value is its JSON rather than its text
     */
    public record ResultForm(int maxBytes, boolean json) {}

    /**
     * Runs nodes of the outline on one share of their inputs, and commits the result.
     *
     * @param key its stage's
     * @param region if it runs together with other tasks
     */
    public record Compute(
            TaskId task,
            String key,
            int tasks,
            int generation,
            List<Integer> nodes,
            List<Input> inputs,
            List<Output> outputs,
            @Nullable Region region)
            implements Work {
        public boolean isPipelined(int link) {
            return region != null && region.links().containsKey(link);
        }
    }

    /**
     * A task's place among those that run together. They start with new generations whenever any of them has failed.
     *
     * @param segments into how many it cuts its share of each bounded source
     * @param links for each of its inputs and outputs that is pipelined, the stage at the other end
     * @param epoch in a stream, the generation of its coordinator
     */
    public record Region(
            int segments,
            Map<Integer, StageOutput> links,
            @Nullable Integer epoch) {}

    /**
     * The finish task of a stream, which runs beside its tasks: it hands out input, completes checkpoints and publishes.
     * When it is told to end, it takes a last checkpoint, for which the tasks must run on.
     *
     * @param epoch its generation
     * @param stages all that run with it
     * @param rerun a digest of the annotation that asks for a new run, if the job has it
     * @param checkpoint the last that the operator has heard of since that annotation changed, or 0
     */
    public record Coordinate(
            int epoch,
            List<StageOutput> stages,
            long intervalMillis,
            @Nullable String rerun,
            long checkpoint) implements Work {}

    /** A link that comes from another stage. */
    public record Input(int link, Partitioner partitioner, int buckets, StageOutput producer) {}

    /**
     * A link that leads to another stage.
     *
     * @param buckets the most tasks that will read it
     */
    public record Output(int link, Partitioner partitioner, int buckets) {}

    /** Publishes what these stages wrote to sinks, and removes the run's scratch files. */
    public record Finish(List<StageOutput> stages) implements Work {}

    /**
     * Settles the job's runs so far: one that began to publish is completed, and no other ever will. It
     * reports the outcome of the last if that has published.
     *
     * @param keep the runs whose files may be reused
     * @param leftovers the UIDs of deleted jobs that have no pods, whose scratch files go too
     */
    public record Cleanup(Scope scope, List<Integer> keep, List<String> leftovers) implements Work {
        /** What it removes. */
        public enum Scope {
            /** The runs' files, of a job that lives on. */
            RUNS,
            /** The same of a deleted job, whose decisions stay since a pod on a lost node may still run. */
            DELETED,
            /** A deleted job's decisions, outcomes and logs too. */
            ALL;

            public static Scope ofDeletion(boolean podsMayRun) {
                return podsMayRun ? DELETED : ALL;
            }
        }
    }
}
