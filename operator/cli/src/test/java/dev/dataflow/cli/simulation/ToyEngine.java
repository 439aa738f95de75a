package dev.dataflow.cli.simulation;

import static java.util.stream.Collectors.joining;

import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.runner.commit.Commits;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.commit.StageIndex;
import dev.dataflow.runner.exchange.ExchangeReader;
import dev.dataflow.runner.exchange.Spread;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.Feed;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.task.Engine;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Stands in for DuckDB, with rows as lines of text. It moves them through a chain; a subclass says what its job does. */
abstract class ToyEngine implements Engine {
    final Volume volume;
    final World world;
    private final BitSet ended = new BitSet();

    /** The rows of the operators, by id, that have a blocking output. */
    private final Map<Integer, List<String>> given = new HashMap<>();

    ToyEngine(Volume volume, World world) {
        this.volume = volume;
        this.world = world;
    }

    /**
     * Gives an operator's rows of a turn.
     *
     * @param last whether no more will come to it
     */
    abstract List<String> apply(Task task, Turn turn, Operator operator, List<String> rows, boolean last);

    /** What a row is routed by on a link. */
    int hash(Feed feed, String row) {
        return row.hashCode();
    }

    static JobSpec parse(String json) {
        return Json.read(json.replace('\'', '"'), JobSpec.class);
    }

    static Operator operator(int id, String step, String sql, Body body, Feed... feeds) {
        Outline.Kind kind = feeds.length == 0
                ? Outline.Kind.SOURCE
                : body instanceof Body.Write
                        ? Outline.Kind.SINK
                        : body instanceof Body.Stateful ? Outline.Kind.STATE : Outline.Kind.SELECT;
        return new Operator(id, step, kind, List.of(feeds), sql, null, 0, body);
    }

    static Operator sink(int id, SinkTarget target, Feed feed) {
        return operator(id, target.step(), "", new Body.Write(target, List.of(), false), feed);
    }

    static Feed feed(int link, int from, String key) {
        return new Feed(link, from, 0, key == null ? Spread.ANY : Spread.by(List.of(key)), "", null);
    }

    @Override
    public Chain chain(Task task) {
        return turn -> process(task, turn);
    }

    private void process(Task task, Turn turn) {
        BitSet endedBefore = (BitSet) ended.clone();
        Map<Integer, List<String>> rows = new HashMap<>();
        for (int id : task.work().nodes()) {
            Operator operator = task.program().operators().get(id);
            List<String> fed = new ArrayList<>();
            boolean last = !operator.feeds().isEmpty()
                    || (turn.round() != null ? turn.round().last() : turn.number() >= pieces(task) - 1);
            for (Feed feed : operator.feeds()) {
                Optional<Assignment.Input> link = task.work().inputs().stream()
                        .filter(input -> input.link() == feed.link())
                        .findFirst();
                fed.addAll(link.map(input -> receive(task, turn, input, feed)).orElseGet(() -> rows.get(feed.from())));
                last &= link.isPresent() ? !turn.flowing().contains(feed.link()) : ended.get(feed.from());
            }
            rows.put(id, ended.get(id) ? List.of() : apply(task, turn, operator, fed, last));
            given.computeIfAbsent(id, absent -> new ArrayList<>()).addAll(rows.get(id));
            ended.set(id, last);
        }
        for (Assignment.Output output : task.work().outputs()) {
            int from =
                    task.program().consumerOf(output.link()).feed(output.link()).from();
            boolean pipelined = task.work().isPipelined(output.link());
            if (!endedBefore.get(from) && (pipelined || ended.get(from))) {
                (pipelined ? turn.made().manifest() : task.manifest())
                        .exchanges()
                        .computeIfAbsent(
                                task.program().exchange(output.link(), output.partitioner(), output.buckets()),
                                name -> partition(
                                        pipelined ? turn.folder() : task.folder(),
                                        "link-" + output.link(),
                                        (pipelined ? rows : given).get(from)));
            }
        }
    }

    /** Into how many turns a task cuts its share of a bounded source. */
    static int pieces(Task task) {
        return task.work().region() == null ? 1 : task.work().region().segments();
    }

    private List<String> receive(Task task, Turn turn, Assignment.Input input, Feed feed) {
        int index = task.share().index();
        boolean forward = input.partitioner() == Partitioner.FORWARD;
        return written(task, turn, input)
                .filter(part -> !forward || part.task().index() == index)
                .flatMap(part -> read(part.folder(), part.partition(), part.task()))
                .filter(row ->
                        forward || Math.floorMod(hash(feed, row), task.share().count()) == index)
                .toList();
    }

    private static Stream<ExchangeReader.Written> written(Task task, Turn turn, Assignment.Input input) {
        if (task.work().isPipelined(input.link())) {
            return turn.arrived().get(input.link()).stream();
        }
        StageOutput stage = input.producer();
        List<Manifest> tasks = task.parents().get(stage.stage()).tasks();
        return IntStream.range(0, turn.number() == 0 ? stage.tasks() : 0)
                .mapToObj(index -> task.written(input, index, task.scratch().task(stage, index), tasks.get(index))
                        .orElseThrow());
    }

    Stream<String> read(Path folder, Manifest.Partition partition, TaskId owner) {
        Manifest.DataFile file = partition.files().get(0);
        Path path = folder.resolve(file.path());
        String text = volume.size(path) == file.bytes() ? volume.read(path) : null;
        if (text == null || text.length() != file.bytes()) {
            throw new DataflowException(StageIndex.lost(owner, "it is gone"));
        }
        return text.lines();
    }

    Manifest.Partition partition(Path folder, String name, List<String> rows) {
        return new Manifest.Partition(List.of(), Map.of(0, write(folder, name, rows)), List.of());
    }

    /** Writes a sink's file, in its staging folder or one in that. */
    List<Manifest.Staged> stageRows(Path staging, Path parent, String stem, List<String> rows) {
        Path file = new Commits(volume).begin(parent).resolve("part");
        return List.of(
                new Manifest.Staged(write(staging, staging.relativize(file).toString(), rows), stem + ".txt"));
    }

    private Manifest.DataFile write(Path base, String path, List<String> rows) {
        String text = rows.stream().map(row -> row + "\n").collect(joining());
        volume.write(base.resolve(path), text);
        return new Manifest.DataFile(path, rows.size(), text.length());
    }

    @Override
    public List<Manifest.Staged> stage(
            Program program,
            Body.Write sink,
            List<Map.Entry<Path, Manifest.Partition>> parts,
            Scratch scratch,
            Path parent,
            String stem) {
        List<String> rows = parts.stream()
                .flatMap(part -> read(part.getKey(), part.getValue(), TaskId.FINISH))
                .toList();
        return stageRows(sink.target().staging(scratch), parent, stem, rows);
    }

    @Override
    public void prepare(Program program) {}

    @Override
    public void cancel() {}

    @Override
    public void close() {}
}
