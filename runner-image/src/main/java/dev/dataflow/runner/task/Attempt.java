package dev.dataflow.runner.task;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Report;
import dev.dataflow.runner.cache.CachedSource;
import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.commit.Commits;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.commit.StageIndex;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.publish.RunLifecycle;
import dev.dataflow.runner.publish.Settlement;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.sink.SinkTargets;
import dev.dataflow.runner.stream.Coordinator;
import dev.dataflow.runner.volume.DataPaths;
import dev.dataflow.runner.volume.Polls;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.StorageFailures;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One attempt at one task. */
public final class Attempt {
    /** For the thread that runs it: DuckDB's parser and binder recurse there, once for each step of a chain. */
    public static final long STACK_BYTES = 256L << 20;

    private final Host host;
    private final Engine engine;
    private final Assignment assignment;
    private final Scratch scratch;
    private final Commits commits;
    private final RunLifecycle run;
    private volatile boolean stopped;

    public Attempt(Host host, Engine engine, Assignment assignment) {
        this.host = host;
        this.engine = engine;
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
            Failure failure = stopped ? Polls.stopped().failure() : describe(error);
            if (failure.code() == FailureCode.INTERNAL_ERROR) {
                log.accept(error);
            }
            return outcomeInstead().orElse(new Report.Failed(failure));
        } finally {
            engine.close();
        }
    }

    /** Ends the attempt soon, from any thread. Publishing runs no query, and so is completed; a coordinator takes a last checkpoint. */
    public void stop() {
        stopped = true;
        if (!(assignment.work() instanceof Assignment.Coordinate)) {
            engine.cancel();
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
            return cleanUp(cleanup);
        }
        if (work instanceof Assignment.Coordinate coordinate) {
            return outcome().orElseGet(() -> coordinate(coordinate));
        }
        return outcome()
                .orElseGet(() -> work instanceof Assignment.Plan plan ? plan(plan) : finish((Assignment.Finish) work));
    }

    private Report cleanUp(Assignment.Cleanup work) {
        // First, since theirs may be the room that this needs on a full volume.
        work.leftovers().forEach(job -> new Settlement(host.volume(), new Scratch(host.scratchRoot(), job, 1)).sweep());
        Settlement settlement = new Settlement(host.volume(), scratch);
        settlement.settleRuns(assignment.run(), work.keep());
        Optional<Report> outcome = run.outcome().filter(Report.Published.class::isInstance);
        if (work.scope() == Assignment.Cleanup.Scope.ALL) {
            settlement.removeJob();
        } else if (work.scope() == Assignment.Cleanup.Scope.DELETED) {
            host.volume().createFolder(scratch.tombstone());
        }
        return outcome.orElse(new Report.Cleaned());
    }

    private Report plan(Assignment.Plan plan) {
        new Settlement(host.volume(), scratch).settleRuns(assignment.run() - 1, plan.keep());
        run.open();
        Program program = commits.find(scratch.program(), Program.class)
                .orElseGet(() -> commits.commit(scratch.program(), analyse(plan), Program.class));
        Outline outline = program.outline();
        run.openStaging(
                program.sinks(),
                program.stream() == null ? null : program.stream().checkpoints());
        if (!plan.runIfSmall() || !outline.isSmall()) {
            return new Report.Planned(outline, program.keys());
        }
        List<Integer> all = outline.nodes().stream().map(Outline.Node::id).toList();
        // Each attempt has a key of its own, since nothing reads this stage. The decision to publish picks the winner.
        TaskId only = new TaskId(1, 0);
        Manifest manifest =
                compute(program, new Assignment.Compute(only, Commits.newId(), 1, 0, all, List.of(), List.of(), null));
        return publish(program, Map.of(only, manifest));
    }

    private Program analyse(Assignment.Plan plan) {
        DataPaths paths = new DataPaths(
                host.data(), assignment.mounts().stream().map(Path::of).toList());
        Map<String, SinkTarget> targets = SinkTargets.resolve(plan, paths, host.scratchRoot());
        ResultCache cache = new ResultCache(host.volume(), scratch);
        cache.sweep(Instant.now());
        Program program = engine.plan(plan, targets, paths, cache);
        for (Operator operator : program.operators()) {
            if (operator.body() instanceof Body.Write write) {
                write.target().check(true, host.volume());
                write.target().checkLayout(write.partitionBy(), host.volume());
            } else if (operator.body() instanceof Body.Read read && read.source() instanceof CachedSource cached) {
                cache.use(Path.of(cached.entry()));
            }
        }
        return program;
    }

    /** Gives the task's committed manifest, which is another attempt's if that came first. */
    private Manifest compute(Program program, Assignment.Compute work) {
        engine.prepare(program);
        List<StageOutput> blocking = work.inputs().stream()
                .filter(input -> !work.isPipelined(input.link()))
                .map(Assignment.Input::producer)
                .distinct()
                .toList();
        await(blocking);
        Path name = scratch.task(work.key(), work.generation(), work.task().index());
        if (host.volume().exists(name)) {
            return StageIndex.manifest(work.task(), name, commits);
        }
        Path folder = commits.begin(host.volume().createFolders(scratch.runFolder(), requireNonNull(name.getParent())));
        Map<Integer, StageIndex> parents = new TreeMap<>();
        blocking.forEach(stage -> parents.put(stage.stage(), StageIndex.of(stage, scratch, commits)));
        Manifest manifest = Manifest.empty(
                folder,
                StageIndex.merge(
                        parents.values().stream().map(StageIndex::lineage).toList()));
        Engine.Task task = new Engine.Task(program, work, scratch, parents, folder, manifest);
        TaskLoop.run(task, engine.chain(task), host.volume(), () -> stopped);
        return commits.commit(folder, name, manifest, Manifest.class);
    }

    private Report coordinate(Assignment.Coordinate work) {
        Program program = commits.read(scratch.program(), Program.class);
        engine.prepare(program);
        return run.succeed(
                new Coordinator(program, work, scratch, host.volume(), engine, host.listener()).run(() -> stopped));
    }

    private Report finish(Assignment.Finish work) {
        Program program = commits.read(scratch.program(), Program.class);
        await(work.stages());
        Map<TaskId, Manifest> tasks = new LinkedHashMap<>();
        List<Map<String, String>> lineages = new ArrayList<>();
        for (StageOutput stage : work.stages()) {
            StageIndex index = StageIndex.of(stage, scratch, commits);
            lineages.add(index.lineage());
            if (stage.run() != assignment.run()) {
                run.adopt(program.sinks(), index.tasks(), stage.run());
            }
            for (int task = 0; task < stage.tasks(); task++) {
                tasks.put(new TaskId(stage.stage(), task), index.tasks().get(task));
            }
        }
        StageIndex.merge(lineages);
        return publish(program, tasks);
    }

    private Report publish(Program program, Map<TaskId, Manifest> tasks) {
        requireNotStopped();
        Report outcome = run.publish(program.sinks(), tasks);
        for (Operator operator : program.operators()) {
            if (outcome instanceof Report.Published
                    && operator.body() instanceof Body.Store store
                    && store.slot().provisional()) {
                new ResultCache(host.volume(), scratch).confirm(store.slot());
            }
        }
        return outcome;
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
    private void await(List<StageOutput> parents) {
        // The scheduler ends a head start sooner. Past this, what is missing is taken for lost.
        long limit = host.volume().now() + Assignment.HEAD_START.multipliedBy(3).toMillis();
        parents.stream()
                .filter(StageOutput::awaited)
                .forEach(stage -> new Polls(host.volume(), scratch)
                        .until(
                                () -> host.volume().now() > limit
                                        || StageIndex.isCommitted(stage, scratch, host.volume()),
                                () -> stopped));
    }

    private void requireNotStopped() {
        if (stopped || !host.volume().exists(scratch.runFolder())) {
            throw Polls.stopped();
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
