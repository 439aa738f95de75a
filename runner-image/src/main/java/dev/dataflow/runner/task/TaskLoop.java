package dev.dataflow.runner.task;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.model.report.Report;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.commit.StageIndex;
import dev.dataflow.runner.exchange.ExchangeReader;
import dev.dataflow.runner.segment.Round;
import dev.dataflow.runner.segment.Segment;
import dev.dataflow.runner.segment.Segments;
import dev.dataflow.runner.volume.Polls;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Feeds a task's chain its input a segment at a time. Outside a region, all of it is one segment. */
final class TaskLoop {
    private final Engine.Task task;
    private final Engine.Chain chain;
    private final Assignment.Region region;
    private final Segments segments;
    private final Polls polls;
    private final BooleanSupplier stopped;
    private final int index;
    private final int run;

    /** For each pipelined input, the producers that have yet to give their last segment. */
    private final Map<Integer, BitSet> open = new TreeMap<>();

    private Report.Committed wrote = new Report.Committed(0, 0);

    private TaskLoop(
            Engine.Task task, Assignment.Region region, Engine.Chain chain, Volume volume, BooleanSupplier stopped) {
        Assignment.Compute work = task.work();
        this.task = task;
        this.chain = chain;
        this.region = region;
        this.index = work.task().index();
        this.run = task.scratch().run();
        this.segments = new Segments(volume, task.scratch(), work.key(), index, work.generation());
        this.polls = new Polls(volume, task.scratch());
        this.stopped = stopped;
        for (Assignment.Input input : work.inputs()) {
            if (work.isPipelined(input.link())) {
                BitSet producers = new BitSet();
                IntStream.range(0, input.producer().tasks())
                        .filter(peers(input.partitioner()))
                        .forEach(producers::set);
                open.put(input.link(), producers);
            }
        }
    }

    static void run(Engine.Task task, Engine.Chain chain, Volume volume, BooleanSupplier stopped) {
        Assignment.Region region = task.work().region();
        if (region == null) {
            chain.process(
                    new Engine.Turn(0, Map.of(), Set.of(), null, task.folder(), Segment.of(task.manifest(), true)));
            return;
        }
        TaskLoop loop = new TaskLoop(task, region, chain, volume, stopped);
        loop.segments.claim();
        try {
            if (region.epoch() != null && loop.index == 0) {
                loop.removeEarlierGenerations(volume);
            }
            long number = 0;
            while (!loop.turn(number)) {
                number++;
            }
            task.manifest().addSegments(loop.wrote);
        } catch (RuntimeException | Error e) {
            loop.segments.leave();
            throw e;
        }
    }

    /** Each of a stream's restarts leaves a folder, and there is no end to them. A stage's tasks have one generation. */
    private void removeEarlierGenerations(Volume volume) {
        Path stage = task.scratch().stage(task.work().key());
        volume.list(stage).stream()
                .filter(name -> name.matches("\\d{1,9}")
                        && Integer.parseInt(name) < task.work().generation())
                .forEach(name -> volume.removeTree(stage.resolve(name)));
    }

    /** The tasks at the other end of a link. */
    private IntPredicate peers(Partitioner partitioner) {
        return other -> partitioner != Partitioner.FORWARD || other == index;
    }

    /** Makes one segment, and says whether it was the last. */
    private boolean turn(long number) {
        Round round = round(number);
        Map<Integer, List<ExchangeReader.Written>> arrived = new TreeMap<>();
        task.work().inputs().stream()
                .filter(input -> open.containsKey(input.link()))
                .forEach(input -> arrived.put(input.link(), read(input, number)));
        for (Assignment.Output output : task.work().outputs()) {
            StageOutput reader = region.links().get(output.link());
            if (reader != null) {
                await(reader, number - Segments.AHEAD, peers(output.partitioner()));
            }
        }
        Set<Integer> flowing = open.keySet().stream()
                .filter(link -> !requireNonNull(open.get(link)).isEmpty())
                .collect(toSet());
        boolean last = round == null ? flowing.isEmpty() && number >= region.segments() - 1 : round.last();
        Path folder = segments.begin();
        Segment segment = Segment.of(Manifest.empty(folder, task.manifest().lineage()), last);
        chain.process(new Engine.Turn(number, arrived, flowing, round, folder, segment));
        segments.commit(folder, number, segment, Segment.class);
        wrote = wrote.plus(segment.manifest().report());
        return last;
    }

    /** The coordinator starts a round only when it has read the segments that this task removes in it. */
    private @Nullable Round round(long number) {
        if (region.epoch() == null) {
            return null;
        }
        StageOutput coordinator = Segments.coordinator(run, region.epoch());
        await(coordinator, number, any -> true);
        return segments.read(coordinator, 0, number, Round.class);
    }

    private List<ExchangeReader.Written> read(Assignment.Input input, long number) {
        StageOutput stage = input.producer();
        BitSet producers = requireNonNull(open.get(input.link()));
        await(stage, number, producers::get);
        Map<String, String> lineage = task.manifest().lineage();
        if (input.partitioner() != Partitioner.FORWARD) {
            lineage.put(stage.key() + "/segments", Integer.toString(stage.newestGeneration()));
        }
        List<ExchangeReader.Written> written = new ArrayList<>();
        for (int producer : producers.stream().toArray()) {
            Segment segment = segments.read(stage, producer, number, Segment.class);
            producers.set(producer, !segment.last());
            lineage.putAll(StageIndex.merge(List.of(lineage, segment.manifest().lineage())));
            task.written(input, producer, segments.folderOf(stage, producer, number), segment.manifest())
                    .ifPresent(written::add);
        }
        return written;
    }

    private void await(StageOutput stage, long number, IntPredicate tasks) {
        polls.until(() -> segments.behind(stage, number, tasks).findAny().isEmpty(), stopped);
    }
}
