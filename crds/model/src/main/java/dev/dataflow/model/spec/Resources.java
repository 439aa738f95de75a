package dev.dataflow.model.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a runner's container asks for. */
public record Resources(
        @JsonPropertyDescription("What the pod is guaranteed, such as cpu: 500m. Unset: the limits.") @Nullable
        Map<String, Quantity> requests,

        @JsonPropertyDescription(
                "What the pod may use at most, such as memory: 4Gi. DuckDB sizes its memory and threads"
                        + " by these, and spills to local disk beyond them. Unset: all of the node.")
        @Nullable
        Map<String, Quantity> limits) {}
