package dev.dataflow.core.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.core.check.ReportCheck;
import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.report.StreamProgress;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of a stream.
 *
 * @param progress as of the last checkpoint that was heard of, which may be an earlier run's
 * @param state the {@link Request#state} of the run that told of it
 * @param restarts after failures
 * @param settings the {@link Job#streamSettings} with which its pods were started
 * @param drainingSince when its coordinator was told to take a last checkpoint
 */
public record StreamLedger(
        @Nullable StreamProgress progress,
        @Nullable String state,
        int restarts,
        Health health,
        @Nullable String settings,
        @Nullable Long drainingSince) {
    static final StreamLedger NONE = new StreamLedger(null, null, 0, new Health(false, 0), null, null);

    /** Whether its coordinator has told of a checkpoint since it last started and is not being stopped, and since when that has been so. */
    public record Health(boolean ready, long since) {
        private Health turned(boolean to, long now) {
            return to == ready ? this : new Health(to, now);
        }
    }

    /** The ledger with what a coordinator has said, unless that is old or makes no sense. */
    public static Ledger heard(Ledger ledger, Execution coordinator, StreamProgress progress, Instant now) {
        RunState state = new RunState(ledger, now);
        StreamLedger before = ledger.stream();
        StreamProgress known = before.progress;
        boolean current = state.isCurrent(coordinator);
        boolean later = known == null || progress.checkpoint() > known.checkpoint();
        if (coordinator.run() != state.run()
                || !(current || later)
                || !ReportCheck.fits(progress, ledger.stages().keySet())) {
            return ledger;
        }
        state.setStream(new StreamLedger(
                progress,
                state.request().state(),
                before.restarts,
                current && before.drainingSince == null ? before.health.turned(true, state.now()) : before.health,
                before.settings,
                before.drainingSince));
        if (later) {
            // A stream that gets on between its failures survives any number of them.
            ledger.stages().values().forEach(stage -> state.put(stage.forgiven()));
        }
        return state.ledger();
    }

    /** Whether a run of this request could go on from the last checkpoint, as far as the spec tells. */
    boolean fits(Request request) {
        return state == null || state.equals(request.state()) || Request.UNKNOWN_STATE.equals(request.state());
    }

    /** What the next run starts with. Its stages are others. */
    StreamLedger carried() {
        StreamProgress last = progress == null
                ? null
                : new StreamProgress(
                        progress.checkpoint(),
                        progress.time(),
                        progress.millis(),
                        progress.watermark(),
                        progress.counts(),
                        Map.of());
        return new StreamLedger(last, state, restarts, NONE.health, null, null);
    }

    StreamLedger startedWith(String newSettings) {
        // A pod that is asked for again may exist already, with the settings of the first time.
        return new StreamLedger(
                progress, state, restarts, health, requireNonNullElse(settings, newSettings), drainingSince);
    }

    StreamLedger draining(long now) {
        return new StreamLedger(progress, state, restarts, health.turned(false, now), settings, now);
    }

    StreamLedger stopped(long now) {
        return new StreamLedger(progress, state, restarts, health.turned(false, now), null, null);
    }

    StreamLedger failed() {
        return new StreamLedger(progress, state, restarts + 1, health, settings, drainingSince);
    }
}
