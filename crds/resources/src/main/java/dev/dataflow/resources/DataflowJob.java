package dev.dataflow.resources;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.Json;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.status.JobStatus;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** A data pipeline, and the state of its current run. */
@Group("dataflow.dev")
@Version("v1alpha1")
@ShortNames("dfj")
public final class DataflowJob extends CustomResource<JobSpec, JobStatus> implements Namespaced {
    /** Whether the spec could be read. The CRD admits none without steps. */
    public boolean hasReadableSpec() {
        return !getSpec().pipeline().isEmpty();
    }

    /** One job of a later version of the CRD must not fail the list that it is in, and so all others. */
    @JsonSetter("spec")
    void readSpec(JsonNode json) {
        setSpec(read(json, JobSpec.class, "{\"pipeline\": []}"));
    }

    @JsonSetter("status")
    void readStatus(JsonNode json) {
        setStatus(read(json, JobStatus.class, "{}"));
    }

    private static <T> T read(JsonNode json, Class<T> type, String otherwise) {
        try {
            return Json.MAPPER.convertValue(json, type);
        } catch (IllegalArgumentException e) {
            return Json.read(otherwise, type);
        }
    }
}
