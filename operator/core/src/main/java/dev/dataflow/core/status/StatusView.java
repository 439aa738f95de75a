package dev.dataflow.core.status;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.core.schedule.StageLedger;
import dev.dataflow.core.schedule.StreamLedger;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.report.Result;
import dev.dataflow.model.report.StreamProgress;
import dev.dataflow.model.status.CheckpointStatus;
import dev.dataflow.model.status.JobStatus;
import dev.dataflow.model.status.Phase;
import dev.dataflow.model.status.StageStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Renders a status.
 *
 * @param obstacle what keeps the job from a new run, if anything
 */
public record StatusView(Ledger ledger, List<Observation> observations, Observation.@Nullable Obstacle obstacle) {

    public JobStatus render(long generation, Instant now) {
        Ledger.Ending ending = ending();
        Phase phase = phase();
        Observation.Obstacle why = why();
        List<StageStatus> stages = new TreeMap<>(ledger.stages())
                .tailMap(1).values().stream().map(this::stage).toList();
        StreamProgress stream = ledger.stream().progress();
        long badRows = Math.max(
                ending == null ? 0 : ending.badRows(),
                stream == null ? 0 : stream.counts().badRows());
        long until = ending == null ? now.toEpochMilli() : ending.time();
        return new JobStatus(
                phase,
                why == null ? null : why.reason(),
                why == null ? null : why.message(),
                conditions(phase, why, generation),
                generation,
                ledger.run().number(),
                ledger.run().request().toString(),
                ledger.run().request().mode(),
                time(ledger.run().startTime()),
                ending == null ? null : time(ending.time()),
                progress(stages, Duration.ofMillis(until - ledger.run().startTime())),
                stages.isEmpty() ? null : stages,
                stream == null ? null : checkpoint(stream),
                badRows == 0 ? null : badRows,
                ending == null || ending.results().isEmpty()
                        ? null
                        : ending.results().stream().map(Result::withNullsAsText).toList());
    }

    private CheckpointStatus checkpoint(StreamProgress stream) {
        Long watermark = stream.watermark();
        // The ends of the range stand for no watermark yet, and for the end of the input.
        boolean isTime = watermark != null && Math.abs((double) watermark) < Long.MAX_VALUE / 2.0;
        return new CheckpointStatus(
                stream.checkpoint(),
                time(stream.time()),
                stream.millis(),
                isTime
                        ? Instant.EPOCH
                                .plus(requireNonNull(watermark), ChronoUnit.MICROS)
                                .toString()
                        : null,
                stream.counts().rowsIn(),
                stream.counts().rowsOut(),
                stream.counts().lateRows(),
                ledger.stream().restarts());
    }

    /** A run that failed while it might have been publishing has not ended until that is settled. */
    private Ledger.@Nullable Ending ending() {
        return ledger.atRest() ? ledger.ending() : null;
    }

    private Phase phase() {
        Ledger.Ending ending = ending();
        if (ending != null) {
            return ending.failure() == null ? Phase.SUCCEEDED : Phase.FAILED;
        }
        if (ledger.activity().suspended() && ledger.ending() == null) {
            return Phase.SUSPENDED;
        }
        if (ledger.outline() != null) {
            return Phase.RUNNING;
        }
        return current().noneMatch(Observation::hasStarted) ? Phase.PENDING : Phase.PLANNING;
    }

    private Observation.@Nullable Obstacle why() {
        Ledger.Ending ending = ledger.ending();
        Failure failure = ending == null ? null : ending.failure();
        if (ledger.atRest()) {
            return failure == null || obstacle != null ? obstacle : obstacle(failure);
        }
        if (phase() == Phase.SUSPENDED) {
            return new Observation.Obstacle("Suspended", "set suspend to false to go on", true);
        }
        Optional<Observation.Obstacle> worst = current()
                .filter(pod -> failure == null || pod.execution().task().equals(TaskId.CLEANUP))
                .flatMap(pod -> pod.obstacle().stream())
                .min(Comparator.comparing(Observation.Obstacle::queue));
        if (failure != null) {
            String waits = worst.map(known -> ", and waits: " + known.message()).orElse("");
            return new Observation.Obstacle(
                    "Settling",
                    failure.message() + "; a last pod completes any publishing that has begun" + waits,
                    false);
        }
        return worst.orElse(ledger.setback() == null ? null : obstacle(ledger.setback()));
    }

    private static Observation.Obstacle obstacle(Failure failure) {
        return new Observation.Obstacle(failure.code().reason(), failure.message(), false);
    }

    private Stream<Observation> current() {
        return observations.stream()
                .filter(pod -> pod.execution().run() == ledger.run().number());
    }

    /** Each condition changes only when a run starts, is suspended, resumes or ends, or with a stream's health, so one of those is its time of transition. */
    private List<JobStatus.Condition> conditions(Phase phase, Observation.@Nullable Obstacle why, long generation) {
        Ledger.Ending ending = ending();
        StreamLedger.Health health = ledger.stream().health();
        boolean ready = health.ready() && ledger.ending() == null;
        String since = time(ending == null ? Math.max(ledger.activity().since(), health.since()) : ending.time());
        BiFunction<String, Boolean, JobStatus.Condition> condition = (type, holds) -> new JobStatus.Condition(
                type,
                holds ? "True" : "False",
                why == null ? phase.toString() : why.reason(),
                why == null ? "" : why.message(),
                since,
                generation);
        return switch (phase) {
            case SUCCEEDED -> List.of(condition.apply("Complete", true), condition.apply("Ready", true));
            case FAILED ->
                List.of(
                        condition.apply("Failed", true),
                        condition.apply("Stalled", true),
                        condition.apply("Ready", false));
            case SUSPENDED -> List.of(condition.apply("Suspended", true), condition.apply("Ready", false));
            case PENDING, PLANNING, RUNNING, REUSED ->
                List.of(condition.apply("Reconciling", !ready), condition.apply("Ready", ready));
        };
    }

    private StageStatus stage(StageLedger stage) {
        int id = stage.output().stage();
        StageLedger.Totals totals = stage.totals();
        Phase finished = stage.output().run() == ledger.run().number() ? Phase.SUCCEEDED : Phase.REUSED;
        // An unfinished stage is as the run is.
        Phase started = stage.complete() ? finished : phase();
        long running = current()
                .filter(pod -> pod.isLive() && pod.execution().task().stage() == id && ending() == null)
                .filter(pod -> pod.execution().generation()
                        == stage.output().generation(pod.execution().task().index()))
                .count();
        StreamProgress stream = ledger.stream().progress();
        Report.Committed wrote = requireNonNullElse(
                stream == null ? null : stream.stages().get(id), new Report.Committed(totals.rows(), totals.bytes()));
        return new StageStatus(
                Integer.toString(id),
                stage.steps(),
                stage.started() ? started : Phase.PENDING,
                stage.output().tasks(),
                (int) running,
                stage.done().size(),
                totals.failedAttempts(),
                wrote.rows(),
                wrote.bytes(),
                totals.startTime() == null ? null : time(totals.startTime()),
                totals.endTime() == null ? null : time(totals.endTime()));
    }

    private static JobStatus.Progress progress(List<StageStatus> stages, Duration duration) {
        if (stages.isEmpty()) {
            return new JobStatus.Progress(null, null, brief(duration));
        }
        return new JobStatus.Progress(
                stages.stream()
                                .filter(stage -> stage.succeeded() == stage.tasks())
                                .count() + "/" + stages.size(),
                stages.stream().mapToInt(StageStatus::succeeded).sum() + "/"
                        + stages.stream().mapToInt(StageStatus::tasks).sum(),
                brief(duration));
    }

    /** As kubectl writes an age, such as 42s, 3m10s or 2h5m. */
    private static String brief(Duration duration) {
        Duration rounded =
                duration.plusMillis(500).truncatedTo(duration.toHours() > 0 ? ChronoUnit.MINUTES : ChronoUnit.SECONDS);
        return rounded.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    }

    private static String time(long epochMillis) {
        return Instant.ofEpochMilli(epochMillis).truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
