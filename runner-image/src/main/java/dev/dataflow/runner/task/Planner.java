package dev.dataflow.runner.task;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.model.plan.Assignment;
import dev.dataflow.runner.analyse.Analyser;
import dev.dataflow.runner.duckdb.Clocks;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.volume.DataPaths;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
            Assignment.Plan plan, Map<String, SinkTarget> targets, Database database, DataPaths paths) {
        String now = Instant.now().truncatedTo(ChronoUnit.MICROS).toString();
        if (plan.pipeline().steps().stream()
                .anyMatch(step -> Clocks.mayBeReadBy(step.value(Object.class).toString()))) {
            Clocks.stop(database, now);
        }
        return new Program(build(database), plan.timeZone(), now, Analyser.analyse(plan, targets, database, paths));
    }

    /** The versions of the runner and of DuckDB. */
    static String build(Database database) {
        return requireNonNullElse(Planner.class.getPackage().getImplementationVersion(), "unpackaged") + " with DuckDB "
                + database.strings("SELECT version()").get(0);
    }
}
