package dev.dataflow.cli.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.ResultKeys;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.exchange.Spread;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.Feed;
import dev.dataflow.runner.program.Keys;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.source.GeneratedSource;
import dev.dataflow.runner.source.Share;
import dev.dataflow.runner.source.Unbounded;
import dev.dataflow.runner.volume.DataPaths;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.stream.LongStream;

/**
 * A bounded job: each row draws a random tag, takes two paths that are routed by the tag, and is counted where they
 * meet. So rows of two attempts that are mixed never add up.
 */
final class ToyDiamond extends ToyEngine {
    /** The label that the last step refuses. */
    static final String BROKEN = "broken";

    /** How many generated numbers a row stands for, so that a source has more segments than may lie unread. */
    private static final long WEIGHT = 3 << 20;

    private final IntSupplier input;
    private final boolean blocks;
    private final Map<Integer, List<String>> held = new HashMap<>();

    /**
     * Makes one attempt's engine.
     *
     * @param input the number of rows that the input has at any time
     * @param blocks whether one of the two paths is a build side
     */
    ToyDiamond(Volume volume, World world, IntSupplier input, boolean blocks) {
        super(volume, world);
        this.input = input;
        this.blocks = blocks;
    }

    static JobSpec spec(String label, boolean appends, String fields) {
        return parse("""
                {%s 'retry': {'maxAttempts': 50}, 'pipeline': [
                  {'name': 'source', 'generate': {'rows': 1}}, {'name': 'drawn', 'map': 'x'}, {'name': 'moved', 'map': 'x'},
                  {'name': 'met', 'join': {'with': 'drawn', 'using': 'x'}}, {'name': 'labelled', 'map': '%s'},
                  {'name': 'latest', 'write': {'path': 'latest', 'format': 'text', 'mode': 'overwrite'}},
                  {'name': 'all', 'from': 'labelled', 'write': {'path': 'all', 'format': 'text', 'mode': '%s'}}]}""".formatted(fields, label, appends ? "append" : "overwrite"));
    }

    @Override
    public Program plan(Assignment.Plan plan, Map<String, SinkTarget> targets, DataPaths paths, ResultCache cache) {
        String label = plan.pipeline().step("labelled").value(String.class);
        Feed second = new Feed(4, 2, blocks ? 1 : 0, Spread.by(List.of("tag")), "", null);
        IntFunction<List<Operator>> operators = rows -> List.of(
                operator(0, "source", "", new Body.Read(new GeneratedSource(rows * WEIGHT), List.of())),
                operator(1, "drawn", "", new Body.Query(), feed(1, 0, "id")),
                operator(2, "moved", "", new Body.Query(), feed(2, 1, "tag")),
                operator(3, "met", "", new Body.Query(), feed(3, 1, "tag"), second),
                operator(4, "labelled", label, new Body.Query(), feed(5, 3, "id")),
                sink(5, targets.get("latest"), feed(6, 4, null)),
                sink(6, targets.get("all"), feed(7, 4, "all")));
        int rows = input.getAsInt();
        ResultKeys keys =
                Keys.of(operators.apply(world.sabotage == Sabotage.INPUT_IS_NOT_PINNED ? 1 : rows), "", sql -> true);
        return new Program("toy", "UTC", "", operators.apply(rows), keys, null);
    }

    @Override
    List<String> apply(Task task, Turn turn, Operator operator, List<String> rows, boolean last) {
        Share share = task.share();
        if (operator.body() instanceof Body.Read read) {
            long count = ((GeneratedSource) read.source()).rows() / WEIGHT;
            return LongStream.range(0, count)
                    .filter(row -> row % share.count() == share.index())
                    .filter(row -> row / share.count() % pieces(task) == turn.number())
                    .mapToObj(row -> count + " " + row)
                    .toList();
        }
        if (operator.sql().startsWith(BROKEN)) {
            throw new DataflowException(FailureCode.BAD_DATA, BROKEN);
        }
        List<String> all = held.computeIfAbsent(operator.id(), absent -> new ArrayList<>());
        all.addAll(rows);
        if (operator.body() instanceof Body.Write write && last) {
            Path staging = write.target().staging(task.scratch());
            String stem = "part-" + task.scratch().run() + "-" + share.index();
            task.manifest().staged().put(operator.step(), stageRows(staging, staging, stem, all));
        }
        return switch (operator.step()) {
            case "drawn" ->
                rows.stream().map(row -> row + " " + world.random.nextInt(1000)).toList();
            case "met" ->
                all.stream()
                        .filter(row -> last)
                        .distinct()
                        .map(row -> row.replaceFirst("\\d+$", "x" + Collections.frequency(all, row)))
                        .toList();
            case "labelled" ->
                rows.stream().map(row -> operator.sql() + " " + row).toList();
            default -> rows;
        };
    }

    @Override
    public Unbounded.Enumerator enumerate(Program program, Unbounded source, JsonNode position) {
        throw new AssertionError("a bounded job has no coordinator");
    }
}
