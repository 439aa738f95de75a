package dev.dataflow.model.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** A volume of a runner's pod. Only these kinds exist here, so that no job can mount a host's path. */
@ValidationRule(
        value = "[has(self.persistentVolumeClaim), has(self.configMap), has(self.secret), has(self.emptyDir)]"
                + ".exists_one(set, set)",
        message = "a volume has exactly one of persistentVolumeClaim, configMap, secret and emptyDir")
public record PodVolume(
        @Required @JsonPropertyDescription("The name that volumeMounts refers to.")
        String name,

        @JsonPropertyDescription("A claim in the job's namespace.") @Nullable
        Claim persistentVolumeClaim,

        @JsonPropertyDescription("A ConfigMap, with a file for each key.")
        Runner.@Nullable Reference configMap,

        @JsonPropertyDescription("A Secret, with a file for each key.") @Nullable
        Secret secret,

        @JsonPropertyDescription("An empty folder that lasts as long as the pod.") @Nullable
        EmptyDir emptyDir) {

    /** A PersistentVolumeClaim. */
    public record Claim(
            @Required @JsonPropertyDescription("The claim's name.")
            String claimName,

            @JsonPropertyDescription("Whether it is mounted read-only. Unset: false.") @Nullable
            Boolean readOnly) {}

    /** A Secret. */
    public record Secret(
            @Required @JsonPropertyDescription("The Secret's name.")
            String secretName) {}

    /** A pod's own folder. */
    public record EmptyDir(
            @JsonPropertyDescription("How much it may hold. Unset: what the node has.") @Nullable
            Quantity sizeLimit) {}

    /** Where a volume is mounted. */
    public record Mount(
            @Required @JsonPropertyDescription("The name of one of runner.volumes.")
            String name,

            @Required @JsonPropertyDescription("The folder in the container.")
            String mountPath,

            @JsonPropertyDescription("The folder of the volume to mount. Unset: its root.") @Nullable
            String subPath,

            @JsonPropertyDescription("Whether it is mounted read-only. Unset: false.") @Nullable
            Boolean readOnly) {}
}
