package dev.dataflow.runner.task;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.ResultKeys;
import dev.dataflow.model.spec.Read;
import dev.dataflow.runner.analyse.Analyser;
import dev.dataflow.runner.analyse.CachedSteps;
import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.checkpoint.Checkpoint;
import dev.dataflow.runner.checkpoint.Checkpoints;
import dev.dataflow.runner.duckdb.Clocks;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Functions;
import dev.dataflow.runner.program.Feed;
import dev.dataflow.runner.program.Keys;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.OperatorGraph;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.program.StreamPlan;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.sink.SinkTargets;
import dev.dataflow.runner.step.Binder;
import dev.dataflow.runner.step.Params;
import dev.dataflow.runner.volume.DataPaths;
import dev.dataflow.runner.volume.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes a run's program. It writes nothing, so {@code validate} and {@code explain} use it too. */
public final class Planner {
    private Planner() {}

    /**
     * Checks the sinks, pins the sources and analyses the steps.
     *
     * @throws DataflowException naming the step at fault
     */
    public static Program plan(
            Assignment.Plan plan,
            Map<String, SinkTarget> targets,
            Database database,
            DataPaths paths,
            ResultCache cache) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MICROS);
        if (plan.stream() != null) {
            Clocks.follow(database, now);
        } else if (plan.pipeline().steps().stream()
                .anyMatch(step -> Clocks.isReadBy(step.value(Object.class).toString()))) {
            Clocks.stop(database, now.toString());
        }
        String build = RunnerBuild.of(database);
        String setting = String.join(" ", build, plan.environment(), plan.timeZone());
        Optional<Path> checkpoints =
                Optional.ofNullable(plan.stream()).map(stream -> checkpoints(plan, paths, cache.scratch()));
        List<JsonNode> schemas = checkpoints.flatMap(folder -> Checkpoints.peek(folder, cache.volume())).stream()
                .flatMap(last -> last.inputs().values().stream())
                .map(Checkpoint.Input::schema)
                .toList();
        List<Operator> operators = Analyser.analyse(
                plan,
                Binder.bind(plan.pipeline(), database, paths, schemas),
                targets,
                database,
                new CachedSteps(cache, setting, now));
        OperatorGraph graph = new OperatorGraph(operators);
        boolean whole = plan.runIfSmall() && graph.outline().isSmall();
        ResultKeys keys = whole
                ? new ResultKeys(Map.of(), Map.of())
                : Keys.of(operators, setting, sql -> Functions.isRepeatable(sql, database));
        StreamPlan stream = checkpoints
                .map(folder -> new StreamPlan(folder.toString(), backfills(graph, plan.pipeline())))
                .orElse(null);
        return new Program(build, plan.timeZone(), now.toString(), operators, keys, stream);
    }

    private static Path checkpoints(Assignment.Plan plan, DataPaths paths, Scratch scratch) {
        Path folder = SinkTargets.checkpoints(plan, paths).orElse(scratch.checkpoints());
        if (Files.isRegularFile(folder)
                || SinkTargets.isWatched(folder.resolve("epoch-1/record.json"), plan.pipeline(), paths)) {
            throw new DataflowException(
                    FailureCode.INVALID_JOB,
                    "checkpoint.path is a file, or lies where the stream looks for input; give it a folder of its own");
        }
        return folder;
    }

    /** Names each link by which bounded rows flow into a stream, after the sources that they come from. */
    private static List<String> backfills(OperatorGraph graph, Pipeline pipeline) {
        BitSet streaming = graph.streaming();
        Map<String, Integer> alike = new HashMap<>();
        List<String> names = new ArrayList<>();
        for (Operator operator : graph.operators()) {
            for (Feed feed : operator.feeds()) {
                if (streaming.get(operator.id()) && !streaming.get(feed.from()) && operator.takesOnce(feed)) {
                    String name = graph.upTo(feed.from()).stream()
                            .filter(above -> above.feeds().isEmpty())
                            .map(leaf -> pipeline.step(leaf.step()))
                            .map(step -> step.spec().read() == null
                                    ? step.operation().toString()
                                    : new Params(pipeline.params())
                                            .inPath(step.value(Read.class).path()))
                            .sorted()
                            .collect(joining(" and "));
                    int number = alike.merge(name, 1, Integer::sum);
                    names.add(number == 1 ? name : name + " (" + number + ")");
                }
            }
        }
        return names;
    }
}
