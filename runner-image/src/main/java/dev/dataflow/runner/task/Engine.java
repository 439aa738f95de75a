package dev.dataflow.runner.task;

import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.commit.StageIndex;
import dev.dataflow.runner.exchange.ExchangeReader;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.segment.Round;
import dev.dataflow.runner.segment.Segment;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.source.Share;
import dev.dataflow.runner.stream.CoordinatorEngine;
import dev.dataflow.runner.volume.DataPaths;
import dev.dataflow.runner.volume.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What computes an attempt's rows. All that decides whether they count is outside it, and so can be simulated. */
public interface Engine extends CoordinatorEngine, AutoCloseable {
    /** Pins the inputs, and analyses the steps. */
    Program plan(Assignment.Plan plan, Map<String, SinkTarget> targets, DataPaths paths, ResultCache cache);

    /** Gets ready for a task whose inputs may not be there yet. */
    void prepare(Program program);

    Chain chain(Task task);

    /** Ends the work soon, from any thread. */
    void cancel();

    @Override
    void close();

    /** A task's operators, with what they hold from one turn to the next. */
    interface Chain {
        /** Writes a turn's files, and enters them in its segment's manifest, or in the task's if they outlast that. */
        void process(Turn turn);
    }

    /**
     * One attempt's share of a program.
     *
     * @param parents the stages at the other ends of its blocking inputs
     * @param folder for the files of its blocking outputs; it is committed as a whole
     */
    record Task(
            Program program,
            Assignment.Compute work,
            Scratch scratch,
            Map<Integer, StageIndex> parents,
            Path folder,
            Manifest manifest) {
        public Share share() {
            return new Share(work.task().index(), work.tasks());
        }

        /** What a producer has written for an input, into a folder with this manifest, if anything. */
        public Optional<ExchangeReader.Written> written(Assignment.Input input, int producer, Path into, Manifest of) {
            return Optional.ofNullable(
                            of.exchanges().get(program.exchange(input.link(), input.partitioner(), input.buckets())))
                    .map(partition -> new ExchangeReader.Written(
                            new Assignment.Output(input.link(), input.partitioner(), input.buckets()),
                            new TaskId(input.producer().stage(), producer),
                            into,
                            partition));
        }
    }

    /**
     * The making of one segment.
     *
     * @param arrived by pipelined input
     * @param flowing the inputs on which more will come
     * @param round in a stream
     * @param folder for the files of the segment that is made
     */
    record Turn(
            long number,
            Map<Integer, List<ExchangeReader.Written>> arrived,
            Set<Integer> flowing,
            @Nullable Round round,
            Path folder,
            Segment made) {}
}
