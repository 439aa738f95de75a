package dev.dataflow.core.schedule;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.spec.Write;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When a job gets a new run. */
public final class Runs {
    /** Why an edit has started nothing. */
    public static final Observation.Obstacle RERUN_REQUIRED = new Observation.Obstacle(
            "RerunRequired",
            "the job has appended its rows, and a new run would append them again; to start one anyway, give the"
                    + " annotation dataflow.dev/rerun a new value");

    private Runs() {}

    /** What a job asks to have run. */
    public static Ledger.Request request(JobSpec spec, @Nullable String rerun) {
        ObjectNode relevant = Json.MAPPER
                .<ObjectNode>valueToTree(spec)
                .retain("pipeline", "params", "timeZone", "execution", "parallelism", "chaining");
        if (spec.runner() != null) {
            relevant.setAll(Json.MAPPER
                    .<ObjectNode>valueToTree(spec.runner())
                    .retain("image", "env", "envFrom", "volumes", "volumeMounts"));
        }
        boolean appends = spec.pipeline().stream()
                .anyMatch(step -> step.write() != null && step.write().mode() == Write.Mode.APPEND);
        return new Ledger.Request(
                Digest.of(relevant.put("rerun", rerun).toString()), Digest.of(String.valueOf(rerun)), appends);
    }

    /** The ledger to go on with: this one, this one brought to an end, or that of the next run. */
    public static Ledger current(Ledger ledger, Ledger.Request request, String image, Instant now) {
        Ledger.Run run = ledger.run();
        Ledger.Ending ending = ledger.ending();
        boolean appended = run.request().appends() && ending != null && ending.failure() == null;
        if (run.request().equals(request)
                || ledger.unsettled()
                || (appended && run.request().rerun().equals(request.rerun()))) {
            return ledger;
        }
        boolean mayBePublishing = ending == null
                && Stream.of(TaskId.PLAN, TaskId.FINISH)
                        .map(task -> ledger.stages().get(task.stage()))
                        .anyMatch(stage -> stage != null && stage.started() && !stage.complete());
        // The next plan task would settle it too, but the edit may keep that from ever starting.
        return mayBePublishing
                ? ledger.aborted("run " + run.number() + " was ended by an edit", now)
                : Ledger.start(new Ledger.Run(run.number() + 1, request, run.claim(), image, now.toEpochMilli()));
    }
}
