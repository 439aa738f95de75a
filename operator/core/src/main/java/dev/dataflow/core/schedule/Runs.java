package dev.dataflow.core.schedule;

import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.status.JobStatus;
import dev.dataflow.model.status.Phase;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When a job gets a new run. */
public final class Runs {
    private static final Observation.Obstacle WOULD_APPEND = new Observation.Obstacle(
            FailureCode.RERUN_REQUIRED.reason(),
            "the job has appended its rows, and a new run would append them again; to start one anyway, give the"
                    + " annotation dataflow.dev/rerun a new value",
            false);

    private static final Observation.Obstacle WOULD_LOSE_STATE = new Observation.Obstacle(
            FailureCode.RERUN_REQUIRED.reason(),
            "the stream is stopped, since its checkpoint does not fit the edit, which changes a windowed aggregate, a distinct or checkpoint.path, or leaves no unbounded source. Undo the edit to resume, or give the annotation dataflow.dev/rerun a new value to start again from the beginning of the input",
            false);

    private Runs() {}

    /** Why an edit has started nothing, given the {@link #current} ledger. */
    public static Observation.@Nullable Obstacle obstacle(Ledger ledger, Request request) {
        if (wouldLoseState(ledger, request)) {
            return WOULD_LOSE_STATE;
        }
        return ledger.hasSucceeded() && !ledger.run().request().equals(request) ? WOULD_APPEND : null;
    }

    private static boolean wouldLoseState(Ledger ledger, Request request) {
        return ledger.run().request().rerun().equals(request.rerun())
                && !ledger.stream().fits(request);
    }

    /** The ledger to go on with: this one, this one brought to an end, or that of the next run. */
    public static Ledger current(Ledger ledger, Request request, Site site, Instant now) {
        Ledger.Run run = ledger.run();
        Request doubt = ledger.ending() == null ? null : ledger.ending().doubt();
        if (ledger.unsettled()) {
            return ledger;
        }
        if (doubt != null && run.request().appends()) {
            return doubt.equals(request) ? ledger : askAgain(ledger, request, now);
        }
        boolean wouldAppendAgain = run.request().appends()
                && ledger.hasSucceeded()
                && run.request().rerun().equals(request.rerun());
        if (wouldAppendAgain || (run.request().equals(request) && (!ledger.isAborted() || doubt != null))) {
            return ledger;
        }
        RunState state = new RunState(ledger, now);
        String edited = "run " + run.number() + " was ended by an edit";
        if (wouldLoseState(ledger, request)) {
            return state.hasEnded() ? ledger : aborted(state, edited, request);
        }
        // Only a pod with the old mounts can remove what was staged on them.
        boolean losesMounts = !(site.claims().containsAll(run.site().claims())
                && site.mounts().containsAll(run.site().mounts()));
        // The next plan task would settle it too, but the edit may keep that from ever starting.
        boolean mayPublish =
                !state.hasEnded() && state.startedPublishers().findAny().isPresent();
        if (mayPublish
                || (losesMounts
                        && !ledger.hasSucceeded()
                        && !(ledger.isAborted() && ledger.finishedStages().isEmpty()))) {
            if (losesMounts) {
                state.forgetStages();
            }
            return aborted(state, edited, request);
        }
        return Ledger.start(
                new Ledger.Run(run.number() + 1, request, site.on(run.site().claim()), now.toEpochMilli()),
                ledger.finishedStages(),
                run.request().rerun().equals(request.rerun()) ? ledger.stream().carried() : StreamLedger.NONE);
    }

    /**
     * Lets any edit at all give a failed job its next run, where that redoes nothing: a stream goes on from its checkpoint,
     * and a region that does not fit has not started. What mends them, such as more memory or pods, otherwise starts no run.
     *
     * @param generation that of the job's spec
     */
    public static Ledger afterEdit(Ledger ledger, @Nullable JobStatus status, long generation, Instant now) {
        Failure failure = ledger.ending() == null ? null : ledger.ending().failure();
        boolean edited = status != null
                && status.phase() == Phase.FAILED
                && Objects.equals(status.run(), ledger.run().number())
                && !Objects.equals(status.observedGeneration(), generation);
        if (!edited
                || !ledger.atRest()
                || failure == null
                || ledger.isAborted()
                || !(ledger.run().request().streams() || failure.code() == FailureCode.REGION_DOES_NOT_FIT)) {
            return ledger;
        }
        RunState state = new RunState(ledger, now);
        state.fail(Failure.of(FailureCode.RUN_ABORTED, failure.message()));
        return state.ledger();
    }

    /**
     * Settles a run that may have appended, before the next starts. The annotation is spent on that: whoever sets it
     * takes the run for failed, and does not want its rows twice.
     */
    private static Ledger askAgain(Ledger ledger, Request request, Instant now) {
        Ledger.Run run = ledger.run();
        Request spent = run.request().withRerun(request.rerun());
        RunState state = new RunState(ledger, now);
        state.setRun(new Ledger.Run(run.number(), spent, run.site(), run.startTime()));
        return aborted(state, "run " + run.number() + " has failed", request);
    }

    /**
     * The ledger of a job that has none stored. If it had one, its status still tells which run that was of, and a
     * cleanup task finds out whether the run has published. No run goes on without its ledger.
     */
    public static Ledger recovered(@Nullable JobStatus status, Request request, Site site, Instant now) {
        if (status == null || status.run() == null || status.fingerprint() == null) {
            return Ledger.start(new Ledger.Run(1, request, site, now.toEpochMilli()));
        }
        Ledger.Run run = new Ledger.Run(status.run(), Request.parse(status.fingerprint()), site, now.toEpochMilli());
        RunState state = new RunState(Ledger.start(run), now);
        Optional<FailureCode> failed = Stream.of(FailureCode.values())
                .filter(code -> status.phase() == Phase.FAILED && code.reason().equals(status.reason()))
                .findFirst();
        if (failed.isPresent()) {
            state.failInDoubt(Failure.of(failed.get(), String.valueOf(status.message())), run.request());
            return state.ledger();
        }
        return aborted(state, "the ledger of run " + run.number() + " was lost", request);
    }

    /** The ledger with which {@link Scheduler#cleanUp} starts, once a job is deleted. */
    public static Ledger deleted(Ledger.Run last, Instant now) {
        Ledger.Run next = new Ledger.Run(last.number() + 1, last.request(), last.site(), now.toEpochMilli());
        return aborted(new RunState(Ledger.start(next), now), "the job was deleted", last.request());
    }

    private static Ledger aborted(RunState state, String why, Request asked) {
        state.failInDoubt(Failure.of(FailureCode.RUN_ABORTED, why), asked);
        state.unsettle();
        return state.ledger();
    }
}
