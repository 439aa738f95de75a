package dev.dataflow.cli.simulation;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.StateKeys;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.EventTime;
import dev.dataflow.runner.program.Feed;
import dev.dataflow.runner.program.Keys;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.program.State;
import dev.dataflow.runner.program.StreamPlan;
import dev.dataflow.runner.segment.Round;
import dev.dataflow.runner.segment.Segment;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.sink.SinkTargets;
import dev.dataflow.runner.source.GeneratedSource;
import dev.dataflow.runner.source.PacedSource;
import dev.dataflow.runner.source.Share;
import dev.dataflow.runner.source.Source;
import dev.dataflow.runner.source.Unbounded;
import dev.dataflow.runner.volume.DataPaths;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A stream: each number draws a random tag, and is routed by it to the sink "rows". The sink "counts" gets the number of
 * rows and the sum of their tags for each key and window. So the two agree only if they come from the same attempts.
 */
final class ToyStream extends ToyEngine {
    static final String ROWS = "rows";
    static final String COUNTS = "counts";

    /** In event time, of which a row takes one unit. */
    static final int WINDOW = 8;

    private static final int MAX_DELAY = 3;
    private static final int KEYS = 3;

    /** With this many rows, a task stages a file before the barrier. */
    private static final int FILE_ROWS = 6;

    /** Fewer are handed to the coordinator. */
    private static final int FEW_ROWS = 3;

    private final Input input;
    private final List<String> open = new ArrayList<>();
    private final Map<Integer, List<String>> held = new HashMap<>();

    /** The numbers from 0 that have come so far. */
    static final class Input {
        int rows;
        boolean ended;
    }

    ToyStream(Volume volume, World world, Input input) {
        super(volume, world);
        this.input = input;
    }

    /** Takes the label that the rows get, and a size that names the window's state. */
    static JobSpec spec(String label, String size, String fields) {
        return parse("""
                {%s 'retry': {'maxAttempts': 50}, 'pipeline': [
                  {'name': 'source', 'generate': {'rowsPerSecond': 1, 'eventTime': 'x'}}, {'name': 'drawn', 'map': '%s'},
                  {'name': 'moved', 'map': 'x'}, {'name': 'rows', 'write': {'path': 'rows', 'format': 'text'}},
                  {'from': 'moved', 'keyBy': 'x'}, {'window': {'time': 'x', 'size': '%s'}},
                  {'name': 'counted', 'aggregate': 'count(*) AS n'},
                  {'name': 'counts', 'write': {'path': 'counts', 'format': 'text'}}]}""".formatted(fields, label, size));
    }

    /** A row is its number, its tag and its label. */
    static int field(String row, int index) {
        return Integer.parseInt(row.split(" ")[index]);
    }

    /** Out of order, by as much as is allowed. */
    private static int timeOf(int number) {
        return number + number * 7 % (MAX_DELAY + 1);
    }

    static int windowEnd(String row) {
        return (timeOf(field(row, 0)) / WINDOW + 1) * WINDOW;
    }

    /** The lines of "counts" for some rows: a window's end, a key, and its totals. */
    static List<String> count(Stream<String> rows) {
        return rows
                .collect(groupingBy(
                        row -> windowEnd(row) + " " + field(row, 0) % KEYS,
                        TreeMap::new,
                        Collectors.summarizingInt(row -> field(row, 1))))
                .entrySet()
                .stream()
                .map(group -> group.getKey() + " " + group.getValue().getCount() + " "
                        + group.getValue().getSum())
                .toList();
    }

    @Override
    public Program plan(Assignment.Plan plan, Map<String, SinkTarget> targets, DataPaths paths, ResultCache cache) {
        String label = plan.pipeline().step("drawn").value(String.class);
        String key = StateKeys.of(plan.pipeline(), plan.timeZone()).get("counted");
        State state = new State(key, "", new State.Closing(WINDOW, 0, 0), "", "", "", null, true);
        EventTime time = new EventTime("", MAX_DELAY, Long.MAX_VALUE);
        List<Operator> operators = List.of(
                operator(0, "source", "", new Body.Read(new PacedSource(1, Long.MAX_VALUE), List.of(), time)),
                operator(1, "drawn", label, new Body.Query(), feed(1, 0, null)),
                operator(2, "moved", "", new Body.Query(), feed(2, 1, "tag")),
                sink(3, targets.get(ROWS), feed(3, 2, null)),
                operator(4, "counted", "", new Body.Stateful(state), feed(4, 2, "key")),
                sink(5, targets.get(COUNTS), feed(5, 4, null)));
        Path checkpoints =
                SinkTargets.checkpoints(plan, paths).orElse(cache.scratch().checkpoints());
        return new Program(
                "toy",
                "UTC",
                "",
                operators,
                Keys.of(operators, "", sql -> true),
                new StreamPlan(checkpoints.toString(), List.of()));
    }

    @Override
    public Unbounded.Enumerator enumerate(Program program, Unbounded source, JsonNode position) {
        return new Unbounded.Enumerator() {
            private int next = position == null ? 0 : position.asInt();

            @Override
            public Optional<Source> next(long now, long maxBytes) {
                int count = Math.min(input.rows - next, 1 + world.random.nextInt(20));
                next += count;
                return count == 0 ? Optional.empty() : Optional.of(new GeneratedSource(next - count, count));
            }

            @Override
            public boolean hasEnded() {
                return input.ended && next == input.rows;
            }

            @Override
            public JsonNode position() {
                return JsonNodeFactory.instance.numberNode(next);
            }
        };
    }

    @Override
    int hash(Feed feed, String row) {
        return feed.spread().keys().contains("key") ? field(row, 0) % KEYS : row.hashCode();
    }

    @Override
    List<String> apply(Task task, Turn turn, Operator operator, List<String> rows, boolean last) {
        if (operator.body() instanceof Body.Write write) {
            write(task, turn, operator, write.target(), rows);
        }
        return switch (operator.step()) {
            case "source" -> scan(task.share(), turn, operator.step());
            case "drawn" ->
                rows.stream()
                        .map(row -> row + " " + world.random.nextInt(1000) + " " + operator.sql())
                        .toList();
            case "counted" -> close(task.share(), turn, operator, rows);
            default -> rows;
        };
    }

    private static List<String> scan(Share share, Turn turn, String step) {
        if (!(turn.round().batches().get(step) instanceof GeneratedSource batch)) {
            return List.of();
        }
        List<Integer> numbers = LongStream.range(share.start(batch.rows()), share.end(batch.rows()))
                .mapToObj(offset -> (int) (batch.first() + offset))
                .toList();
        long latest = numbers.stream().mapToLong(ToyStream::timeOf).max().orElse(-EventTime.END);
        turn.made().read().put(step, new Segment.Read(numbers.size(), latest));
        return numbers.stream().map(String::valueOf).toList();
    }

    /** Keeps the rows of open windows, and gives the counts of those that close. No row is late, unless a watermark is wrong. */
    private List<String> close(Share share, Turn turn, Operator operator, List<String> rows) {
        Round round = turn.round();
        String key = ((Body.Stateful) operator.body()).state().key();
        if (round.restore() != null) {
            round.restore().states().get(key).parts().stream()
                    .flatMap(part -> read(Path.of(round.restore().folder()), part, TaskId.FINISH))
                    .filter(row -> hash(operator.feeds().get(0), row) % share.count() == share.index())
                    .forEach(open::add);
        }
        Round.Closed closed = round.closed().get(key);
        rows.stream().filter(row -> windowEnd(row) > closed.before()).forEach(open::add);
        List<String> counts = count(open.stream().filter(row -> windowEnd(row) <= closed.after()));
        open.removeIf(row -> windowEnd(row) <= closed.after());
        if (round.stateFolder() != null) {
            turn.made().saved().put(key, partition(Path.of(round.stateFolder()), key + "-" + share.index(), open));
        }
        return counts;
    }

    private void write(Task task, Turn turn, Operator sink, SinkTarget target, List<String> fresh) {
        Round round = turn.round();
        List<String> rows = held.computeIfAbsent(sink.id(), absent -> new ArrayList<>());
        rows.addAll(fresh);
        if (rows.size() < (round.stateFolder() == null ? FILE_ROWS : 1)) {
            return;
        }
        Manifest manifest = turn.made().manifest();
        if (rows.size() < FEW_ROWS) {
            String name = Segment.handedOver(sink.id());
            manifest.exchanges().put(name, partition(turn.folder(), name, rows));
        } else {
            Path parent = round.staging().folder(target, task.scratch());
            String stem = round.staging().stem(round.checkpoint()) + "-"
                    + task.share().index() + "_" + turn.number();
            manifest.staged().put(sink.step(), stageRows(target.staging(task.scratch()), parent, stem, rows));
        }
        rows.clear();
    }
}
