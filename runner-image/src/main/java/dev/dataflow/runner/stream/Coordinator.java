package dev.dataflow.runner.stream;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.report.StreamProgress;
import dev.dataflow.runner.checkpoint.Checkpoint;
import dev.dataflow.runner.checkpoint.Checkpoints;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.EventTime;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.program.StreamPlan;
import dev.dataflow.runner.segment.Round;
import dev.dataflow.runner.segment.Segment;
import dev.dataflow.runner.segment.Segments;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.source.Source;
import dev.dataflow.runner.volume.Polls;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one epoch of a stream: from its last checkpoint until it fails, ends, or is told to stop. */
public final class Coordinator {
    /** How long it tries for a last checkpoint: a little less than a pod's grace period. */
    private static final Duration DRAIN = Duration.ofSeconds(25);

    private final Program program;
    private final Assignment.Coordinate work;
    private final Volume volume;
    private final Polls polls;

    private final Consumer<StreamProgress> listener;
    private final Rounds rounds;
    private final Checkpoints checkpoints;
    private final Checkpoint.Origin origin;
    private final Round.Staging staging;
    private final StreamInputs inputs;
    private final StreamOutputs outputs;
    private final Watermarks watermarks;

    /** By the keys of the states: what their tasks have saved at the pending barrier. */
    private final Map<String, List<Manifest.Partition>> saved = new HashMap<>();

    private final Map<Integer, Report.Committed> written = new TreeMap<>();
    private Checkpoint last;
    private @Nullable Barrier pending;
    private long nextCheckpoint;
    private long rowsIn;

    /** How many rounds the last barrier came after. */
    private long covered = -1;

    /** A checkpoint that has been started, with what only the coordinator knows of it. */
    private record Barrier(long id, long time, String stateFolder, Supplier<Map<String, Checkpoint.Input>> inputs) {}

    /** Takes over a stream's checkpoints, and completes the publishing of the last. */
    public Coordinator(
            Program program,
            Assignment.Coordinate work,
            Scratch scratch,
            Volume volume,
            CoordinatorEngine engine,
            Consumer<StreamProgress> listener) {
        this.program = program;
        this.work = work;
        this.volume = volume;
        this.polls = new Polls(volume, scratch);
        String self = scratch.job() + "/" + scratch.run();
        this.listener = listener;
        Segments segments = new Segments(
                volume,
                scratch,
                Segments.coordinator(scratch.run(), work.epoch()).key(),
                0,
                work.epoch());
        segments.claim();
        StreamPlan plan = requireNonNull(program.stream());
        this.rounds = new Rounds(segments, work);
        this.checkpoints = Checkpoints.takeOver(Path.of(plan.checkpoints()), scratch, work.epoch(), volume);
        // Whoever settles the run decides first, and then fences the epoch that it finds. This one may have come later.
        if (volume.exists(scratch.decision())) {
            throw Polls.stopped();
        }
        this.last = new Resumption(program, checkpoints, volume).start(self, work);
        this.origin = new Checkpoint.Origin(
                last.origin().stream(),
                self,
                work.rerun(),
                Stream.concat(last.origin().backfills().stream(), plan.backfills().stream())
                        .distinct()
                        .toList(),
                Stream.concat(
                                last.origin().sinks().stream(),
                                program.sinks().stream().map(SinkTarget::folder))
                        .distinct()
                        .toList());
        this.staging = new Round.Staging(origin.stream(), checkpoints.epoch());
        this.inputs = new StreamInputs(
                program,
                last.inputs(),
                (source, position) -> engine.enumerate(program, source, position),
                volume.now());
        this.outputs = new StreamOutputs(program, scratch, volume, engine, staging);
        this.watermarks = new Watermarks(program, inputs, last);
    }

    /**
     * Goes on until the stream has ended, and gives the run's report.
     *
     * @throws DataflowException if it was stopped, after a last checkpoint if that could be had
     */
    public Report.Published run(BooleanSupplier stopped) {
        if (resumes()) {
            tell(0);
        }
        while (!last.ended()) {
            if (stopped.getAsBoolean()) {
                drain();
            } else {
                pace(finishRound() || startRound(false));
            }
        }
        program.sinks().stream()
                .filter(sink -> sink.holds() == SinkTarget.Holds.ROWS)
                .forEach(sink -> sink.markWhole(volume));
        return new Report.Published(last.counts().rowsOut(), 0, last.counts().badRows(), List.of());
    }

    private boolean resumes() {
        return !last.stateFolder().isEmpty();
    }

    private void pace(boolean busy) {
        if (busy) {
            polls.reset();
        } else {
            polls.pause();
        }
    }

    /** Takes no more input, and brings what has been taken into a checkpoint. */
    private void drain() {
        long limit = volume.now() + DRAIN.toMillis();
        long wanted = (pending == null ? last.id() : pending.id()) + 1;
        while (!last.ended()) {
            if (last.id() >= wanted || volume.now() > limit || !rounds.tasksAreAtWork()) {
                throw Polls.stopped();
            }
            pace(finishRound() || (last.id() < wanted && startRound(true)));
        }
    }

    /** Starts a round if there is anything to do in it, and says whether it has. */
    private boolean startRound(boolean draining) {
        if (!rounds.hasRoom() || last.ended() || (pending != null && watermarks.haveEnded())) {
            return false;
        }
        long now = volume.now();
        long number = rounds.started();

        long done = rounds.done();
        Map<String, Source> batches = draining ? Map.of() : inputs.next(number, now, rounds.batchBytes());
        boolean ends = pending == null && inputs.haveEnded();
        boolean due = pending == null && (ends || draining || now >= nextCheckpoint);
        if (batches.isEmpty() && !ends && (done < number || !watermarks.wouldClose(done))) {
            if (due && covered == number) {
                nextCheckpoint = now + work.intervalMillis();
                commit(new Barrier(last.id() + 1, now, last.stateFolder(), inputs.mark()), last.states(), false);
                return true;
            }
            if (!due) {
                return false;
            }
        }
        long checkpoint = (pending == null ? last.id() : pending.id()) + 1;
        String stateFolder = null;
        if (due) {
            pending = new Barrier(checkpoint, now, checkpoints.beginState(checkpoint), inputs.mark());
            stateFolder = checkpoints.stateFolder(pending.stateFolder()).toString();
            nextCheckpoint = now + work.intervalMillis();
            covered = number + 1;
        }
        Round.Restore restore = number == 0 && resumes()
                ? new Round.Restore(
                        checkpoints.stateFolder(last.stateFolder()).toString(),
                        last.states(),
                        last.origin().run().equals(origin.run()))
                : null;
        rounds.start(new Round(
                now, batches, watermarks.advance(done, ends), staging, checkpoint, stateFolder, restore, ends));
        return true;
    }

    /** Collects the oldest round if all tasks are done with it, and says whether they were. */
    private boolean finishRound() {
        Optional<Round> finished = rounds.finishOldest(volume.now(), this::heard);
        if (finished.isPresent() && finished.get().stateFolder() != null) {
            Map<String, Checkpoint.SavedState> states = new TreeMap<>();
            for (Operator operator : program.operators()) {
                if (operator.body() instanceof Body.Stateful stateful) {
                    String key = stateful.state().key();
                    long closed =
                            requireNonNull(finished.get().closed().get(key)).after();
                    states.put(
                            key,
                            new Checkpoint.SavedState(
                                    stateful.state().shape(), closed, requireNonNull(saved.get(key))));
                }
            }
            commit(requireNonNull(pending), states, finished.get().last());
        }
        return finished.isPresent();
    }

    private void heard(Round round, int stage, Segment segment, Path folder) {
        rowsIn += inputs.heard(segment.read(), round.time());
        outputs.collect(segment.manifest(), folder);
        segment.saved()
                .forEach((key, part) ->
                        saved.computeIfAbsent(key, absent -> new ArrayList<>()).add(part));
        written.merge(stage, segment.manifest().report(), Report.Committed::plus);
    }

    private void commit(Barrier barrier, Map<String, Checkpoint.SavedState> states, boolean ended) {
        StreamOutputs.Batch batch = outputs.take(barrier.id());
        Checkpoint next = new Checkpoint(
                barrier.id(),
                volume.now(),
                origin,
                barrier.inputs().get(),
                states,
                watermarks.overall(rounds.done()),
                barrier.stateFolder(),
                batch.files(),
                last.counts().plus(batch.counts()).plus(new StreamProgress.Counts(rowsIn, 0, 0, 0)),
                ended);
        checkpoints.commit(next);
        checkpoints.publish(next).ifPresent(file -> {
            throw new DataflowException(FailureCode.STORAGE_ERROR, file + " was lost while it was being published");
        });
        batch.folders().forEach(volume::removeTree);
        last = next;
        pending = null;
        rowsIn = 0;
        saved.clear();
        tell(volume.now() - barrier.time());
    }

    private void tell(long millis) {
        Long watermark = last.watermark() == -EventTime.END ? null : last.watermark();
        listener.accept(
                new StreamProgress(last.id(), last.time(), millis, watermark, last.counts(), Map.copyOf(written)));
    }
}
