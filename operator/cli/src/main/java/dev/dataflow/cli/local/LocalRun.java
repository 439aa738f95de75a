package dev.dataflow.cli.local;

import static java.util.Objects.requireNonNull;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Job;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.core.schedule.Scheduler;
import dev.dataflow.core.status.StatusView;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.status.JobStatus;
import dev.dataflow.runner.task.Attempt;
import dev.dataflow.runner.volume.DataPaths;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One run of a job. Closing it, or Ctrl-C, stops its tasks and removes its scratch files. */
public final class LocalRun implements AutoCloseable {
    private static final long REDRAW_MILLIS = 250;

    private final Job job;
    private final LocalHost host;
    private final PrintWriter err;
    private final Map<Execution, Task> tasks = new LinkedHashMap<>();
    private final List<Task> stopping = new ArrayList<>();

    private boolean stopped;

    /** Hears of each decision. */
    public interface Listener {
        void update(JobStatus status, List<Decision.Transition> transitions);
    }

    private record Task(Attempt attempt, CompletableFuture<Report> report, long since) {
        Observation observe(Execution execution) {
            return new Observation(
                    execution,
                    report.isDone() ? new Observation.Ended(report.join(), true) : new Observation.Running(),
                    since,
                    null);
        }
    }

    public LocalRun(Job job, DataPaths paths, PrintWriter err) {
        this.job = job;
        this.host = LocalHost.open(paths, err);
        this.err = err;
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    }

    public synchronized Ledger.Ending run(Listener listener) throws InterruptedException {
        Ledger ledger = Ledger.startAlone(job.spec(), Instant.now());
        while (!stopped) {
            Instant now = Instant.now();
            Decision decision = Scheduler.decide(job, ledger, observe(), now);
            ledger = decision.ledger();
            decision.removals().forEach(this::remove);
            decision.launches().forEach(this::launch);
            listener.update(new StatusView(ledger, observe(), null).render(1, now), decision.transitions());
            if (ledger.atRest()) {
                return requireNonNull(ledger.ending());
            }
            wait(REDRAW_MILLIS);
        }
        throw new DataflowException(FailureCode.RUN_ABORTED, "the job was interrupted");
    }

    private List<Observation> observe() {
        return tasks.entrySet().stream()
                .map(task -> task.getValue().observe(task.getKey()))
                .toList();
    }

    private void launch(Decision.Launch launch) {
        boolean alone = !(launch.work() instanceof Assignment.Compute) || launch.doublings() > 0;
        Attempt attempt = host.attempt(launch.work(), alone ? 1 : job.maxRunningPods());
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

    private void remove(Execution execution) {
        Task task = requireNonNull(tasks.remove(execution));
        if (!task.report().isDone()) {
            task.attempt().stop();
            stopping.add(task);
        }
    }

    private synchronized void stop() {
        if (!stopped) {
            stopped = true;
            List.copyOf(tasks.keySet()).forEach(this::remove);
            stopping.forEach(task -> task.attempt().stopAndAwait(task.report()));
            host.cleanUp();
        }
    }

    @Override
    public void close() {
        stop();
    }
}
