package dev.dataflow.model.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** The parts of a runner's environment. */
public final class Environment {
    private Environment() {}

    /** One environment variable. */
    public record Variable(
            @Required @JsonPropertyDescription("The variable's name.")
            String name,

            @JsonPropertyDescription("Its value. Unset: from valueFrom, or else empty.") @Nullable
            String value,

            @JsonPropertyDescription("Where its value comes from. Unset: value.") @Nullable
            ValueSource valueFrom) {}

    /** Where a variable's value is kept. */
    public record ValueSource(
            @JsonPropertyDescription("A key of a Secret.") @Nullable
            Key secretKeyRef,

            @JsonPropertyDescription("A key of a ConfigMap.") @Nullable
            Key configMapKeyRef) {}

    /** A key of a Secret or a ConfigMap. */
    public record Key(
            @Required @JsonPropertyDescription("The object's name, in the job's namespace.")
            String name,

            @Required @JsonPropertyDescription("The key whose value is taken.")
            String key,

            @JsonPropertyDescription("Whether the object or the key may be missing. Unset: false.") @Nullable
            Boolean optional) {}

    /** An object whose keys all become variables. */
    public record Source(
            @JsonPropertyDescription("A Secret.") Runner.@Nullable Reference secretRef,
            @JsonPropertyDescription("A ConfigMap.") Runner.@Nullable Reference configMapRef,

            @JsonPropertyDescription("Text put before each variable's name. Unset: none.") @Nullable
            String prefix) {}
}
