package dev.dataflow.model.spec;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.Json;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that a job may say about its pods. Nested records have the JSON form of the pod's field of the same name. */
public record Runner(
        @Size(min = 1, max = 512)
        @JsonPropertyDescription("The runner's image, of the operator's version. Unset: the chart's.")
        @Nullable
        String image,

        @JsonPropertyDescription("When the image is pulled. Unset: the chart's value.") @Nullable
        PullPolicy imagePullPolicy,

        @JsonPropertyDescription("Secrets with the credentials to pull the image. Unset: the chart's.") @Nullable
        List<Reference> imagePullSecrets,

        @JsonPropertyDescription("The resources of each pod, unless a step sets its own. Unset: the chart's.") @Nullable
        Resources resources,

        @JsonPropertyDescription("Environment variables of the runner. Unset: the chart's.") @Nullable
        List<Environment.Variable> env,

        @JsonPropertyDescription("ConfigMaps and Secrets whose keys become environment variables. Unset: the chart's.")
        @Nullable
        List<Environment.Source> envFrom,

        @Size(max = 64) @JsonPropertyDescription("More volumes than the shared one. Unset: the chart's.") @Nullable
        List<PodVolume> volumes,

        @JsonPropertyDescription(
                "Where those volumes are mounted. Absolute paths in steps must lie in one. Unset: the chart's.")
        @Nullable
        List<PodVolume.Mount> volumeMounts,

        @JsonPropertyDescription("The service account that pods run as. Its API token is never mounted. Unset: the"
                + " chart's value, or else the namespace's default account.")
        @Nullable
        String serviceAccountName,

        @JsonPropertyDescription("Labels that a node must have to run the pods. Unset: the chart's.") @Nullable
        Map<String, String> nodeSelector,

        @JsonPropertyDescription("Taints of nodes that the pods tolerate. Unset: the chart's.") @Nullable
        List<Toleration> tolerations,

        @JsonPropertyDescription("The pods' affinity, exactly as in a Pod. Unset: the chart's.") @Nullable
        Map<String, Object> affinity,

        @JsonPropertyDescription("The pods' PriorityClass. Unset: the chart's value, or else the cluster's default.")
        @Nullable
        String priorityClassName,

        @JsonPropertyDescription("More labels for the pods. Unset: the chart's.") @Nullable
        Map<String, String> labels,

        @JsonPropertyDescription("More annotations for the pods. Unset: the chart's.") @Nullable
        Map<String, String> annotations,

        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription("The user id that pods run as; never root. Unset: the chart's value.")
        @Nullable
        Long runAsUser,

        @Min(0)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription(
                "The group that is given the volume, where its driver supports that. Unset: the" + " chart's value.")
        @Nullable
        Long fsGroup) {

    /** A container's image pull policy. */
    public enum PullPolicy {
        @JsonProperty("Always")
        ALWAYS,
        @JsonProperty("IfNotPresent")
        IF_NOT_PRESENT,
        @JsonProperty("Never")
        NEVER
    }

    /** An object in the job's namespace. */
    public record Reference(
            @Required @JsonPropertyDescription("Its name, in the job's namespace.")
            String name) {}

    /** A pod's toleration. */
    public record Toleration(
            @JsonPropertyDescription("The taint's key. Unset: every taint, with the operator Exists.") @Nullable
            String key,

            @JsonPropertyDescription("Equal or Exists. Unset: Equal.") @Nullable
            String operator,

            @JsonPropertyDescription("The taint's value, for the operator Equal. Unset: empty.") @Nullable
            String value,

            @JsonPropertyDescription("NoSchedule, PreferNoSchedule or NoExecute. Unset: every effect.") @Nullable
            String effect,

            @JsonPropertyDescription("How long a NoExecute taint is tolerated. Unset: for ever.") @Nullable
            Long tolerationSeconds) {}

    /** These settings, with the defaults' value for each field that is unset. */
    public Runner over(Runner defaults) {
        ObjectNode merged = Json.MAPPER.valueToTree(defaults);
        merged.setAll(Json.MAPPER.<ObjectNode>valueToTree(this));
        return Json.MAPPER.convertValue(merged, Runner.class);
    }
}
