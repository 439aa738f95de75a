package dev.dataflow.runner.volume;

import dev.dataflow.model.plan.StageOutput;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where one run keeps its files.
 *
 * <pre>
 * .dataflow/JOB/
 *   logs/ATTEMPT.log
 *   checkpoints/
 *   deleted/           if the folder outlasts its job
 *   decision-RUN/      to publish, or never to; kept, like the outcome, until the job is deleted
 *   outcome-RUN/
 *   run-RUN/           made by the plan task only, and removed once no later run can reuse it
 *     sinks/           the run's staging folders
 *     program/
 *     stage-KEY/GENERATION/TASK/
 *     stage-KEY/index-GENERATION/
 *     stage-KEY/segments/
 *     sink-STEP/       a sink's files until they are published
 * </pre>
 *
 * @param root the folder that holds {@code .dataflow}
 */
public record Scratch(Path root, String job, int run) {
    public static final String FOLDER = ".dataflow";
    private static final String RUN = "run-";

    public Scratch ofRun(int other) {
        return new Scratch(root, job, other);
    }

    /** The same run's place on another volume. */
    public Scratch under(Path otherRoot) {
        return new Scratch(otherRoot, job, run);
    }

    /** The folder that all jobs share. */
    public Path cache() {
        return root.resolve(FOLDER).resolve("cache");
    }

    public Path jobFolder() {
        return root.resolve(FOLDER).resolve(job);
    }

    public Path log(String attempt) {
        return jobFolder().resolve("logs").resolve(attempt + ".log");
    }

    public Path tombstone() {
        return jobFolder().resolve("deleted");
    }

    public Path decision() {
        return jobFolder().resolve("decision-" + run);
    }

    public Path outcome() {
        return jobFolder().resolve("outcome-" + run);
    }

    public Path runFolder() {
        return jobFolder().resolve(RUN + run);
    }

    public Path sinks() {
        return runFolder().resolve("sinks");
    }

    public Path program() {
        return runFolder().resolve("program");
    }

    public Path stage(String key) {
        return runFolder().resolve("stage-" + key);
    }

    public Path task(String stageKey, int generation, int task) {
        return stage(stageKey).resolve(generation + "/" + task);
    }

    /** The committed output of a task, which may be an earlier run's. */
    public Path task(StageOutput stage, int task) {
        return ofRun(stage.run()).task(stage.key(), stage.generation(task), task);
    }

    public Path index(StageOutput stage) {
        return ofRun(stage.run()).stage(stage.key()).resolve("index-" + stage.newestGeneration());
    }

    /** The runs that have folders, given the names in the job's. */
    public IntStream runsAmong(List<String> names) {
        return names.stream()
                .filter(name -> name.matches(RUN + "\\d+"))
                .mapToInt(name -> Integer.parseInt(name.substring(RUN.length())));
    }

    public Path segments(String stageKey) {
        return stage(stageKey).resolve("segments");
    }

    /** The folders that may hold segments, given the names in the run's. */
    public Stream<Path> segmentsAmong(List<String> names) {
        return names.stream()
                .filter(name -> name.startsWith("stage-"))
                .map(name -> segments(name.substring("stage-".length())));
    }

    /** Where a stream that names no other place keeps its checkpoints, through all runs. */
    public Path checkpoints() {
        return jobFolder().resolve("checkpoints");
    }

    public Path staging(String step) {
        return runFolder().resolve("sink-" + step);
    }
}
