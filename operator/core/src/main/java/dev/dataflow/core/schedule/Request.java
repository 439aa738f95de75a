package dev.dataflow.core.schedule;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.spec.Write;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * What a run is of.
 *
 * @param fingerprint a digest of all that can change the result. Any other edit takes effect within the run.
 * @param rerun a digest of the annotation that asks for a new run
 * @param appends whether running it twice would publish its rows twice
 */
public record Request(String fingerprint, String rerun, boolean appends) {
    private static final int LENGTH = 32;
    private static final String APPENDS = "-appends";

    /** What a job asks to have run. */
    public static Request of(JobSpec spec, @Nullable String rerun) {
        ObjectNode relevant = Json.MAPPER
                .<ObjectNode>valueToTree(spec)
                .retain("pipeline", "params", "timeZone", "execution", "parallelism", "chaining");
        if (spec.runner() != null) {
            relevant.setAll(Site.environmentOf(spec.runner()));
        }
        boolean appends = spec.pipeline().stream()
                .anyMatch(step -> step.write() != null && step.write().mode() == Write.Mode.APPEND);
        return new Request(
                Digest.of(Json.write(relevant)).substring(0, LENGTH),
                Digest.of(Json.write(Collections.singleton(rerun))).substring(0, LENGTH),
                appends);
    }

    /** Reads what {@link #toString} gives. */
    @JsonCreator
    public static Request parse(String text) {
        String[] parts = text.split("-", -1);
        return new Request(parts[0], parts.length > 1 ? parts[1] : "", text.endsWith(APPENDS));
    }

    @JsonValue
    @Override
    public String toString() {
        return fingerprint + "-" + rerun + (appends ? APPENDS : "");
    }
}
