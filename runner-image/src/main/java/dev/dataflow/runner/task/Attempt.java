package dev.dataflow.runner.task;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Report;
import dev.dataflow.runner.commit.Commits;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.commit.StageIndex;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.publish.RunLifecycle;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.sink.SinkTargets;
import dev.dataflow.runner.volume.DataPaths;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.StorageFailures;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One attempt at one task. */
public final class Attempt {
    /** For the thread that runs it: DuckDB's parser and binder recurse there, once for each step of a chain. */
    public static final long STACK_BYTES = 256L << 20;

    private static final Duration POLL = Duration.ofMillis(40);

    private final Host host;
    private final Assignment assignment;
    private final Scratch scratch;
    private final Commits commits;
    private final RunLifecycle run;
    private volatile @Nullable Database database;
    private volatile boolean stopped;

    public Attempt(Host host, Assignment assignment) {
        this.host = host;
        this.assignment = assignment;
        this.scratch = new Scratch(host.scratchRoot(), assignment.job(), assignment.run());
        this.commits = new Commits(host.volume());
        this.run = new RunLifecycle(host.volume(), scratch);
    }

    /**
     * Does the work, and reports how it went.
     *
     * @param log takes the stack trace of a failure that is our own fault
     */
    public Report run(Consumer<Throwable> log) {
        try {
            return work();
        } catch (RuntimeException | Error error) {
            Failure failure = stopped ? Failure.of(FailureCode.POD_LOST, "the task was stopped") : describe(error);
            if (failure.code() == FailureCode.INTERNAL_ERROR) {
                log.accept(error);
            }
            return outcomeInstead().orElse(new Report.Failed(failure));
        } finally {
            Database opened = database;
            if (opened != null) {
                opened.close();
            }
        }
    }

    /** Ends the attempt's queries soon, from any thread. Publishing runs none, and so is completed. */
    public void stop() {
        stopped = true;
        Database opened = database;
        if (opened != null) {
            opened.cancel();
        }
    }

    /** Stops the attempt until its end is seen, since a query that was just starting misses one signal. */
    public void stopAndAwait(CompletableFuture<?> end) {
        while (!end.isDone()) {
            stop();
            end.copy().completeOnTimeout(null, 50, TimeUnit.MILLISECONDS).join();
        }
    }

    private Report work() {
        Assignment.Work work = assignment.work();
        if (assignment.version() != Assignment.VERSION) {
            throw new DataflowException(FailureCode.INVALID_JOB, "the runner's image is not of the operator's version");
        }
        if (work instanceof Assignment.Compute compute) {
            return outcome()
                    .orElseGet(() -> compute(commits.read(scratch.program(), Program.class), compute)
                            .report());
        }
        if (work instanceof Assignment.Cleanup cleanup) {
            run.settleRuns(assignment.run());
            Optional<Report> outcome = run.outcome().filter(Report.Published.class::isInstance);
            if (cleanup.removeAll()) {
                host.volume().removeTree(scratch.jobFolder());
            }
            return outcome.orElse(new Report.Cleaned());
        }
        return outcome()
                .orElseGet(() -> work instanceof Assignment.Plan plan ? plan(plan) : finish((Assignment.Finish) work));
    }

    private Report plan(Assignment.Plan plan) {
        run.settleRuns(assignment.run() - 1);
        run.open();
        Program program = commits.find(scratch.program(), Program.class)
                .orElseGet(() -> commits.commit(scratch.program(), analyse(plan), Program.class));
        Outline outline = program.outline();
        run.openStaging(program.sinks());
        if (!plan.runIfSmall() || !outline.isSmall()) {
            return new Report.Planned(outline);
        }
        List<Integer> all = outline.nodes().stream().map(Outline.Node::id).toList();
        TaskId only = new TaskId(1, 0);
        Manifest manifest = compute(program, new Assignment.Compute(only, 1, 0, all, List.of(), List.of()));
        return publish(program, Map.of(only, manifest));
    }

    private Program analyse(Assignment.Plan plan) {
        DataPaths paths = new DataPaths(
                host.data(), assignment.mounts().stream().map(Path::of).toList());
        Map<String, SinkTarget> targets = SinkTargets.resolve(plan.pipeline(), paths, host.scratchRoot());
        Program program = Planner.plan(plan, targets, database(plan.timeZone()), paths);
        for (Operator operator : program.operators()) {
            if (operator.body() instanceof Body.Write write) {
                write.target().check(true, host.volume());
                write.target().checkLayout(write.partitionBy(), host.volume());
            }
        }
        return program;
    }

    private Manifest compute(Program program, Assignment.Compute work) {
        Database opened = database(program.timeZone());
        String build = Planner.build(opened);
        if (!program.build().equals(build)) {
            throw new DataflowException(
                    FailureCode.INPUT_CHANGED,
                    "the run was planned by runner " + program.build() + ", but this is " + build
                            + "; run the job again");
        }
        await(work.inputs().stream().map(Assignment.Input::producer));
        return new StageTask(opened, host.volume(), scratch, program, work).run();
    }

    private Report finish(Assignment.Finish work) {
        Program program = commits.read(scratch.program(), Program.class);
        await(work.stages().stream());
        Map<TaskId, Manifest> tasks = new LinkedHashMap<>();
        List<Map<Integer, String>> lineages = new ArrayList<>();
        for (StageOutput stage : work.stages()) {
            StageIndex index = StageIndex.of(stage, scratch, commits);
            lineages.add(index.lineage());
            for (int task = 0; task < stage.tasks(); task++) {
                tasks.put(new TaskId(stage.stage(), task), index.tasks().get(task));
            }
        }
        StageIndex.merge(lineages);
        return publish(program, tasks);
    }

    private Report publish(Program program, Map<TaskId, Manifest> tasks) {
        requireNotStopped();
        return run.publish(program.sinks(), tasks);
    }

    private Database database(String timeZone) {
        Database opened = database;
        if (opened == null) {
            opened = new Database(host.budget(), timeZone);
            database = opened;
            host.onFirstQuery().run();
        }
        if (stopped) {
            opened.cancel();
        }
        return opened;
    }

    /** What there is to report if the run has been decided, which every attempt looks for first. */
    private Optional<Report> outcome() {
        if (assignment.work() instanceof Assignment.Compute) {
            // A run that has published had this task's output, though the operator may not have heard of that yet.
            return run.outcome()
                    .map(report -> report instanceof Report.Published ? new Report.Committed(0, 0) : report);
        }
        return assignment.work() instanceof Assignment.Cleanup ? Optional.empty() : run.concluded();
    }

    /** Another attempt may have decided the run and moved its files, which is then why this one failed. */
    private Optional<Report> outcomeInstead() {
        try {
            return outcome();
        } catch (UncheckedIOException | DataflowException stillFailing) {
            return Optional.of(new Report.Failed(describe(stillFailing)));
        }
    }

    /** Waits, by listing their folders, for the stages that this attempt has a head start on. */
    private void await(Stream<StageOutput> parents) {
        // The scheduler ends a head start sooner. Past this, what is missing is taken for lost.
        long deadline =
                System.nanoTime() + Assignment.HEAD_START.multipliedBy(3).toNanos();
        parents.filter(StageOutput::awaited).distinct().forEach(stage -> {
            while (!StageIndex.isCommitted(stage, scratch, host.volume()) && System.nanoTime() < deadline) {
                requireNotStopped();
                LockSupport.parkNanos(POLL.toNanos());
            }
        });
    }

    private void requireNotStopped() {
        if (stopped || !host.volume().exists(scratch.runFolder())) {
            throw new DataflowException(FailureCode.POD_LOST, "the task was stopped");
        }
    }

    private static Failure describe(Throwable error) {
        if (error instanceof DataflowException known) {
            return known.failure();
        }
        if (error instanceof UncheckedIOException io) {
            return StorageFailures.of(io);
        }
        if (error instanceof QueryException query) {
            return StorageFailures.refine(query.failure());
        }
        return error instanceof OutOfMemoryError
                ? Failure.of(
                        FailureCode.OUT_OF_MEMORY, "the runner's heap is full; raise runner.resources.limits.memory")
                : Failure.of(FailureCode.INTERNAL_ERROR, error.toString());
    }
}
