package dev.dataflow.runner.task;

import dev.dataflow.model.plan.Assignment;
import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.commit.StageIndex;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.volume.DataPaths;
import dev.dataflow.runner.volume.Scratch;
import java.nio.file.Path;
import java.util.Map;

/** What computes an attempt's rows. All that decides whether they count is outside it, and so can be simulated. */
public interface Engine extends AutoCloseable {
    /** Pins the inputs, and analyses the steps. */
    Program plan(Assignment.Plan plan, Map<String, SinkTarget> targets, DataPaths paths, ResultCache cache);

    /** Gets ready for a task whose inputs may not be there yet. */
    void prepare(Program program);

    /** Writes a task's files, and enters them in its manifest. */
    void compute(Task task);

    /** Ends the work soon, from any thread. */
    void cancel();

    @Override
    void close();

    /**
     * One attempt's share of a program.
     *
     * @param parents by stage
     * @param folder for its exchange files; it is committed as a whole
     */
    record Task(
            Program program,
            Assignment.Compute work,
            Scratch scratch,
            Map<Integer, StageIndex> parents,
            Path folder,
            Manifest manifest) {}
}
