package dev.dataflow.cli.local;

import static java.util.Objects.requireNonNull;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Job;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.core.schedule.Request;
import dev.dataflow.core.schedule.Scheduler;
import dev.dataflow.core.schedule.StreamLedger;
import dev.dataflow.core.status.StatusView;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.status.JobStatus;
import dev.dataflow.runner.task.Attempt;
import dev.dataflow.runner.volume.DataPaths;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job. Closing it, or Ctrl-C, stops its tasks and removes its scratch files. A stream is first suspended,
 * by Ctrl-C as by an interrupt of the thread that runs it, and so takes a last checkpoint.
 */
public final class LocalRun implements AutoCloseable {
    private static final long REDRAW_MILLIS = 250;
    private static final Report STOPPED = new Report.Failed(Failure.of(FailureCode.POD_LOST, "the task was stopped"));

    private final LocalHost host;
    private final PrintWriter err;
    private final Map<Execution, Task> tasks = new LinkedHashMap<>();
    private final Set<Execution> stopping = new HashSet<>();

    /** Not under this object's lock, which is held while tasks are awaited. */
    private final Queue<UnaryOperator<Ledger>> news = new ConcurrentLinkedQueue<>();

    private Job job;
    private boolean stopped;

    /** Hears of each decision. */
    public interface Listener {
        void update(JobStatus status, List<Decision.Transition> transitions);
    }

    private record Task(Attempt attempt, CompletableFuture<Report> report, long since) {}

    public LocalRun(Job job, DataPaths paths, PrintWriter err) {
        this.job = job;
        this.host = LocalHost.open(paths, err);
        this.err = err;
        Thread command = Thread.currentThread();
        Runtime.getRuntime()
                .addShutdownHook(new Thread(job.spec().streams() ? () -> suspendAndAwait(command) : this::stop));
    }

    /**
     * Gives the ledger of the run once it has ended, or is suspended.
     *
     * @param rerun the job's annotation of that name
     */
    public synchronized Ledger run(@Nullable String rerun, Listener listener) throws InterruptedException {
        Ledger ledger = Ledger.startAlone(Request.of(job.spec(), rerun), Instant.now());
        while (!stopped) {
            // In this order, so that all that an ended coordinator has said is heard.
            List<Observation> observations = observe();
            while (!news.isEmpty()) {
                ledger = news.remove().apply(ledger);
            }
            Instant now = Instant.now();
            Decision decision = Scheduler.decide(job, ledger, observations, now);
            ledger = decision.ledger();
            act(decision);
            listener.update(new StatusView(ledger, observe(), null).render(1, now), decision.transitions());
            if (ledger.atRest() || ledger.activity().suspended()) {
                return ledger;
            }
            try {
                wait(REDRAW_MILLIS);
            } catch (InterruptedException e) {
                if (!job.spec().streams()) {
                    throw e;
                }
                suspend();
            }
        }
        throw new DataflowException(FailureCode.RUN_ABORTED, "the job was interrupted");
    }

    private List<Observation> observe() {
        return tasks.entrySet().stream()
                .map(task -> new Observation(
                        task.getKey(),
                        state(task.getKey(), task.getValue()),
                        task.getValue().since(),
                        null))
                .toList();
    }

    private Observation.State state(Execution execution, Task task) {
        if (task.report().isDone()) {
            return new Observation.Ended(task.report().join(), true);
        }
        return stopping.contains(execution) ? new Observation.Ended(STOPPED, false) : new Observation.Running();
    }

    private void act(Decision decision) {
        if (decision.drained() != null) {
            signal(decision.drained());
        }
        decision.removals().forEach(this::remove);
        long running = observe().stream().filter(Observation::isLive).count()
                + decision.launches().size();
        decision.launches()
                .forEach(launch ->
                        launch(launch, (int) Math.max(running, job.capacity().tasks())));
    }

    private void launch(Decision.Launch launch, int sharing) {
        boolean inCompany =
                launch.work() instanceof Assignment.Compute || launch.work() instanceof Assignment.Coordinate;
        Attempt attempt = host.attempt(
                launch.work(),
                inCompany && launch.doublings() == 0 ? sharing : 1,
                progress ->
                        news.add(ledger -> StreamLedger.heard(ledger, launch.execution(), progress, Instant.now())));
        CompletableFuture<Report> report = new CompletableFuture<>();
        Runnable work = () -> {
            report.complete(attempt.run(bug -> bug.printStackTrace(err)));
            synchronized (this) {
                notifyAll();
            }
        };
        Thread thread = new Thread(null, work, launch.execution().name(), Attempt.STACK_BYTES);
        tasks.put(launch.execution(), new Task(attempt, report, System.currentTimeMillis()));
        thread.start();
    }

    /** A task that has yet to end stays, as a pod does, and so is told again by the next decision. */
    private void remove(Execution execution) {
        if (requireNonNull(tasks.get(execution)).report().isDone()) {
            tasks.remove(execution);
            stopping.remove(execution);
        } else {
            signal(execution);
        }
    }

    private void signal(Execution execution) {
        stopping.add(execution);
        requireNonNull(tasks.get(execution)).attempt().stop();
    }

    /** Says whether the run was still going. */
    private synchronized boolean suspend() {
        job = job.suspended();
        notifyAll();
        return !stopped;
    }

    private void suspendAndAwait(Thread command) {
        try {
            if (suspend()) {
                command.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void stop() {
        if (!stopped) {
            stopped = true;
            tasks.keySet().forEach(this::signal);
            tasks.values().forEach(task -> task.attempt().stopAndAwait(task.report()));
            // A second interrupt would close the files that the cleanup opens.
            boolean interrupted = Thread.interrupted();
            host.cleanUp();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void close() {
        stop();
    }
}
