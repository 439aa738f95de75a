package dev.dataflow.cli.simulation;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.model.plan.ResultKeys;
import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.commit.Commits;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.commit.StageIndex;
import dev.dataflow.runner.exchange.Spread;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.Feed;
import dev.dataflow.runner.program.Keys;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.source.GeneratedSource;
import dev.dataflow.runner.source.Unbounded;
import dev.dataflow.runner.task.Engine;
import dev.dataflow.runner.volume.DataPaths;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Stands in for DuckDB, with rows as lines of text. Its job is a diamond: each row draws a random tag, takes two paths
 * that are routed by the tag, and is counted where they meet. So rows of two attempts that are mixed never add up.
 */
final class ToyEngine implements Engine {
    /** The label that the last step refuses. */
    static final String BROKEN = "broken";

    private final Volume volume;
    private final Random random;
    private final IntSupplier input;
    private final Sabotage sabotage;

    /** Takes the number of rows that the input has at any time. */
    ToyEngine(Volume volume, Random random, IntSupplier input, Sabotage sabotage) {
        this.volume = volume;
        this.random = random;
        this.input = input;
        this.sabotage = sabotage;
    }

    static JobSpec spec(String label, boolean appends, String fields) {
        String json = """
                {%s 'retry': {'maxAttempts': 50}, 'pipeline': [
                  {'name': 'source', 'generate': {'rows': 1}}, {'name': 'drawn', 'map': 'x'}, {'name': 'moved', 'map': 'x'},
                  {'name': 'met', 'join': {'with': 'drawn', 'using': 'x'}}, {'name': 'labelled', 'map': '%s'},
                  {'name': 'latest', 'write': {'path': 'latest', 'format': 'text', 'mode': 'overwrite'}},
                  {'name': 'all', 'from': 'labelled', 'write': {'path': 'all', 'format': 'text', 'mode': '%s'}}]}""";
        return Json.read(
                json.formatted(fields, label, appends ? "append" : "overwrite").replace('\'', '"'), JobSpec.class);
    }

    @Override
    public Program plan(Assignment.Plan plan, Map<String, SinkTarget> targets, DataPaths paths, ResultCache cache) {
        String label = plan.pipeline().step("labelled").value(String.class);
        IntFunction<List<Operator>> operators = rows -> List.of(
                new Operator(
                        0,
                        "source",
                        Outline.Kind.SOURCE,
                        List.of(),
                        "",
                        null,
                        0,
                        new Body.Read(new GeneratedSource(rows), List.of())),
                operator(1, "drawn", "", new Body.Query(), feed(1, 0, "id")),
                operator(2, "moved", "", new Body.Query(), feed(2, 1, "tag")),
                operator(3, "met", "", new Body.Query(), feed(3, 1, "tag"), feed(4, 2, "tag")),
                operator(4, "labelled", label, new Body.Query(), feed(5, 3, "id")),
                operator(5, "latest", "", new Body.Write(targets.get("latest"), List.of(), false), feed(6, 4, null)),
                operator(6, "all", "", new Body.Write(targets.get("all"), List.of(), false), feed(7, 4, "all")));
        int rows = input.getAsInt();
        ResultKeys keys =
                Keys.of(operators.apply(sabotage == Sabotage.INPUT_IS_NOT_PINNED ? 1 : rows), "", sql -> true);
        return new Program("toy", "UTC", "", operators.apply(rows), keys, null);
    }

    private static Operator operator(int id, String step, String sql, Body body, Feed... feeds) {
        return new Operator(
                id,
                step,
                body instanceof Body.Write ? Outline.Kind.SINK : Outline.Kind.SELECT,
                List.of(feeds),
                sql,
                null,
                null,
                body);
    }

    private static Feed feed(int link, int from, String key) {
        return new Feed(link, from, 0, key == null ? Spread.ANY : Spread.by(List.of(key)), "", null);
    }

    @Override
    public Chain chain(Task task) {
        return turn -> compute(task);
    }

    @Override
    public Unbounded.Enumerator enumerate(Program program, Unbounded source, JsonNode position) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Manifest.Staged> stage(
            Program program,
            Body.Write sink,
            List<Map.Entry<Path, Manifest.Partition>> parts,
            Scratch scratch,
            Path parent,
            String stem) {
        throw new UnsupportedOperationException();
    }

    private void compute(Task task) {
        Map<Integer, List<String>> rows = new HashMap<>();
        for (int id : task.work().nodes()) {
            Operator operator = task.program().operators().get(id);
            List<String> fed = operator.feeds().stream()
                    .flatMap(feed -> task.work().inputs().stream()
                            .filter(link -> link.link() == feed.link())
                            .findFirst()
                            .map(link -> read(task, link))
                            .orElseGet(() -> rows.get(feed.from()).stream()))
                    .toList();
            rows.put(id, apply(task, operator, fed));
        }
        for (Assignment.Output output : task.work().outputs()) {
            List<String> sent = rows.get(
                    task.program().consumerOf(output.link()).feed(output.link()).from());
            task.manifest()
                    .exchanges()
                    .computeIfAbsent(
                            task.program().exchange(output.link(), output.partitioner(), output.buckets()),
                            name -> new Manifest.Partition(
                                    List.of(),
                                    Map.of(0, write(task.folder(), "link-" + output.link(), sent)),
                                    List.of()));
        }
    }

    private List<String> apply(Task task, Operator operator, List<String> rows) {
        TaskId id = task.work().task();
        if (operator.body() instanceof Body.Read read) {
            long count = ((GeneratedSource) read.source()).rows();
            return LongStream.range(0, count)
                    .filter(row -> row % task.work().tasks() == id.index())
                    .mapToObj(row -> count + " " + row)
                    .toList();
        }
        if (operator.body() instanceof Body.Write write) {
            Path staging = write.target().staging(task.scratch());
            Manifest.DataFile file =
                    write(staging, new Commits(volume).begin(staging).getFileName() + "/part", rows);
            String name = "part-" + task.scratch().run() + "-" + id.index() + ".txt";
            task.manifest().staged().put(operator.step(), List.of(new Manifest.Staged(file, name)));
            return rows;
        }
        if (operator.sql().startsWith(BROKEN)) {
            throw new DataflowException(FailureCode.BAD_DATA, BROKEN);
        }
        return switch (operator.step()) {
            case "drawn" ->
                rows.stream().map(row -> row + " " + random.nextInt(1000)).toList();
            case "met" ->
                rows.stream()
                        .distinct()
                        .map(row -> row.replaceFirst("\\d+$", "x" + Collections.frequency(rows, row)))
                        .toList();
            case "labelled" ->
                rows.stream().map(row -> operator.sql() + " " + row).toList();
            default -> rows;
        };
    }

    private Manifest.DataFile write(Path base, String path, List<String> rows) {
        String text = rows.stream().map(row -> row + "\n").collect(joining());
        volume.write(base.resolve(path), text);
        return new Manifest.DataFile(path, rows.size(), text.length());
    }

    private Stream<String> read(Task task, Assignment.Input input) {
        StageOutput stage = input.producer();
        int index = task.work().task().index();
        boolean forward = input.partitioner() == Partitioner.FORWARD;
        List<String> rows = new ArrayList<>();
        for (int producer = forward ? index : 0; producer < (forward ? index + 1 : stage.tasks()); producer++) {
            Manifest.DataFile file = task.parents()
                    .get(stage.stage())
                    .tasks()
                    .get(producer)
                    .exchanges()
                    .get(task.program().exchange(input.link(), input.partitioner(), input.buckets()))
                    .files()
                    .get(0);
            Path path = task.scratch().task(stage, producer).resolve(file.path());
            String text = volume.size(path) == file.bytes() ? volume.read(path) : null;
            if (text == null || text.length() != file.bytes()) {
                throw new DataflowException(StageIndex.lost(new TaskId(stage.stage(), producer), "it is gone"));
            }
            rows.addAll(text.lines().toList());
        }
        return rows.stream()
                .filter(row ->
                        forward || Math.floorMod(row.hashCode(), task.work().tasks()) == index);
    }

    @Override
    public void prepare(Program program) {}

    @Override
    public void cancel() {}

    @Override
    public void close() {}
}
