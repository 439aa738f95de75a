package dev.dataflow.core.schedule;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.spec.JobSpec;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When a job gets a new run. */
public final class Runs {
    private Runs() {}

    /** A digest of all that can change a job's result. Any other edit takes effect within the run. */
    public static String fingerprint(JobSpec spec, @Nullable String rerun) {
        ObjectNode relevant = Json.MAPPER
                .<ObjectNode>valueToTree(spec)
                .retain("pipeline", "params", "timeZone", "execution", "parallelism", "chaining");
        if (spec.runner() != null) {
            relevant.setAll(Json.MAPPER
                    .<ObjectNode>valueToTree(spec.runner())
                    .retain("image", "env", "envFrom", "volumes", "volumeMounts"));
        }
        return Digest.of(relevant.put("rerun", rerun).toString());
    }

    /** The ledger of the run after this one. */
    public static Ledger next(Ledger previous, String fingerprint, String image, Instant now) {
        Ledger.Run run = previous.run();
        // The plan task would settle it too, but the edit may keep that from ever starting.
        boolean publishing = previous.ending() == null
                && Stream.of(TaskId.PLAN, TaskId.FINISH)
                        .map(task -> previous.stages().get(task.stage()))
                        .anyMatch(stage -> stage != null && stage.started() && !stage.complete());
        return Ledger.start(
                new Ledger.Run(run.number() + 1, fingerprint, run.claim(), image, now.toEpochMilli()),
                previous.unsettled() || publishing);
    }
}
