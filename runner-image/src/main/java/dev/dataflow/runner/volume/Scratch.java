package dev.dataflow.runner.volume;

import java.nio.file.Path;

/**
 * Where one run keeps its files.
 *
 * <pre>
 * .dataflow/JOB/
 *   logs/ATTEMPT.log
 *   decision-RUN/      to publish, or never to; kept, like the outcome, until the job is deleted
 *   outcome-RUN/
 *   run-RUN/           made by the plan task only, and removed when the run is settled
 *     sinks/           the run's staging folders
 *     program/
 *     stage-S/GENERATION/TASK/
 *     stage-S/index-GENERATION/
 *     sink-STEP/       a sink's files until they are published
 * </pre>
 *
 * @param root the folder that holds {@code .dataflow}
 */
public record Scratch(Path root, String job, int run) {
    public static final String FOLDER = ".dataflow";

    public Scratch ofRun(int other) {
        return new Scratch(root, job, other);
    }

    /** The same run's place on another volume. */
    public Scratch under(Path otherRoot) {
        return new Scratch(otherRoot, job, run);
    }

    public Path jobFolder() {
        return root.resolve(FOLDER).resolve(job);
    }

    public Path log(String attempt) {
        return jobFolder().resolve("logs").resolve(attempt + ".log");
    }

    public Path decision() {
        return jobFolder().resolve("decision-" + run);
    }

    public Path outcome() {
        return jobFolder().resolve("outcome-" + run);
    }

    public Path runFolder() {
        return jobFolder().resolve("run-" + run);
    }

    public Path sinks() {
        return runFolder().resolve("sinks");
    }

    public Path program() {
        return runFolder().resolve("program");
    }

    public Path task(int stage, int generation, int task) {
        return runFolder().resolve("stage-" + stage + "/" + generation + "/" + task);
    }

    public Path index(int stage, int generation) {
        return runFolder().resolve("stage-" + stage + "/index-" + generation);
    }

    public Path staging(String step) {
        return runFolder().resolve("sink-" + step);
    }
}
