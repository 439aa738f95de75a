package dev.dataflow.runner.task;

import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.ResultKeys;
import dev.dataflow.runner.analyse.Analyser;
import dev.dataflow.runner.analyse.CachedSteps;
import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.duckdb.Clocks;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Functions;
import dev.dataflow.runner.program.Keys;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.volume.DataPaths;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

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
        if (plan.pipeline().steps().stream()
                .anyMatch(step -> Clocks.mayBeReadBy(step.value(Object.class).toString()))) {
            Clocks.stop(database, now.toString());
        }
        String build = RunnerBuild.of(database);
        String setting = String.join(" ", build, plan.environment(), plan.timeZone());
        List<Operator> operators =
                Analyser.analyse(plan, targets, database, paths, new CachedSteps(cache, setting, now));
        boolean whole = plan.runIfSmall()
                && new Outline(operators.stream().map(Operator::outline).toList()).isSmall();
        ResultKeys keys = whole
                ? new ResultKeys(Map.of(), Map.of())
                : Keys.of(operators, setting, sql -> Functions.isRepeatable(sql, database));
        return new Program(build, plan.timeZone(), now.toString(), operators, keys);
    }
}
