package dev.dataflow.core.schedule;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.model.spec.JobSpec;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When a job gets a new run. */
public final class Runs {
    private Runs() {}

    /** A digest of all that can change a job's result. Any other edit takes effect within the run. */
    public static String fingerprint(JobSpec spec, @Nullable String rerun) {
        ObjectNode relevant = Json.MAPPER
                .<ObjectNode>valueToTree(spec)
                .retain("pipeline", "timeZone", "execution", "parallelism", "chaining");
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
        boolean succeeded = previous.ending() != null && previous.ending().failure() == null;
        boolean launched = previous.stages().values().stream().anyMatch(StageLedger::started);
        return Ledger.start(
                new Ledger.Run(run.number() + 1, fingerprint, run.claim(), image, now.toEpochMilli()),
                previous.unsettled() || (launched && !succeeded));
    }
}
