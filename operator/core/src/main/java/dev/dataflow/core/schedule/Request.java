package dev.dataflow.core.schedule;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.core.check.PipelineCheck;
import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.plan.StateKeys;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.spec.Write;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a run is of.
 *
 * @param fingerprint a digest of all that can change the result. Any other edit takes effect within the run.
 * @param rerun a digest of the annotation that asks for a new run
 * @param appends whether running it twice would publish its rows twice. A stream goes on from its checkpoint instead.
 * @param state for a stream, a digest of where its checkpoints are and of what they hold
 */
public record Request(
        String fingerprint,
        String rerun,
        boolean appends,
        JobSpec.ExecutionMode mode,
        @Nullable String state) {
    /** That of a stream which is invalid, and whose run so fails before it touches a checkpoint. */
    static final String UNKNOWN_STATE = "unknown";

    private static final int LENGTH = 32;
    private static final String APPENDS = "appends";
    private static final String PIPELINED = "pipelined";
    private static final String STREAM = "stream.";

    /** What a job asks to have run. */
    public static Request of(JobSpec spec, @Nullable String rerun) {
        ObjectNode relevant = Json.MAPPER
                .<ObjectNode>valueToTree(spec)
                .retain("pipeline", "params", "timeZone", "execution", "parallelism", "chaining");
        if (spec.runner() != null) {
            relevant.setAll(Site.environmentOf(spec.runner()));
        }
        // In Stages any checkpoint is a mistake, and mending it must start a run.
        if (spec.checkpointPath() != null
                || (spec.checkpoint() != null && spec.mode() == JobSpec.ExecutionMode.STAGES)) {
            relevant.put("checkpoint", spec.checkpointPath());
        }
        boolean appends = !spec.streams()
                && spec.pipeline().stream()
                        .anyMatch(step -> step.write() != null && step.write().mode() == Write.Mode.APPEND);
        return new Request(
                digest(relevant), digestOfRerun(rerun), appends, spec.mode(), spec.streams() ? stateOf(spec) : null);
    }

    private static String stateOf(JobSpec spec) {
        try {
            Set<String> keys = new TreeSet<>(
                    StateKeys.of(PipelineCheck.check(spec), spec.zone()).values());
            return digest(Arrays.asList(keys, spec.checkpointPath()));
        } catch (DataflowException invalid) {
            return UNKNOWN_STATE;
        }
    }

    private static String digestOfRerun(@Nullable String rerun) {
        return digest(Collections.singleton(rerun));
    }

    private static String digest(Object value) {
        return Digest.of(Json.write(value)).substring(0, LENGTH);
    }

    public boolean streams() {
        return state != null;
    }

    /** The digest of the annotation, if the job has it. */
    @Nullable
    String rerunIfSet() {
        return rerun.equals(digestOfRerun(null)) ? null : rerun;
    }

    Request withRerun(String other) {
        return new Request(fingerprint, other, appends, mode, state);
    }

    /** Reads what {@link #toString} gives. */
    @JsonCreator
    public static Request parse(String text) {
        List<String> parts = List.of(text.split("-", -1));
        String last = parts.get(parts.size() - 1);
        return new Request(
                parts.get(0),
                parts.size() > 1 ? parts.get(1) : "",
                parts.contains(APPENDS),
                parts.contains(PIPELINED) ? JobSpec.ExecutionMode.PIPELINED : JobSpec.ExecutionMode.STAGES,
                last.startsWith(STREAM) ? last.substring(STREAM.length()) : null);
    }

    @JsonValue
    @Override
    public String toString() {
        return fingerprint + "-" + rerun + (appends ? "-" + APPENDS : "")
                + (mode == JobSpec.ExecutionMode.PIPELINED ? "-" + PIPELINED : "")
                + (state == null ? "" : "-" + STREAM + state);
    }
}
