package dev.dataflow.controller;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.model.Json;
import dev.dataflow.resources.DataflowJob;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Each job's ledger, in a ConfigMap that the job owns. What was last read or written is remembered rather than watched,
 * so it is never stale, and each write names the version that it replaces.
 */
final class Ledgers {
    private static final String KEY = "ledger.json";

    private final KubernetesClient client;
    private final Map<String, Stored> known = new ConcurrentHashMap<>();

    /** A ConfigMap that has been spoilt holds no ledger. */
    private record Stored(@Nullable Ledger ledger, String resourceVersion) {}

    Ledgers(KubernetesClient client) {
        this.client = client;
    }

    Optional<Ledger> load(DataflowJob job) {
        return Optional.ofNullable(known.get(job.getMetadata().getUid()))
                .or(() -> fetch(job))
                .map(Stored::ledger);
    }

    private Optional<Stored> fetch(DataflowJob job) {
        ConfigMap map = client.configMaps()
                .inNamespace(job.getMetadata().getNamespace())
                .withName(name(job))
                .get();
        if (map == null) {
            return Optional.empty();
        }
        return Optional.of(remember(job, parse(map), map));
    }

    private static @Nullable Ledger parse(ConfigMap map) {
        try {
            JsonNode json = Json.read(map.getData().getOrDefault(KEY, ""), JsonNode.class);
            if (json.path("version").asInt() > Ledger.VERSION) {
                throw new IllegalStateException(
                        "ConfigMap " + map.getMetadata().getName() + " was written by a later version of the operator");
            }
            return json.has("run") ? Json.MAPPER.convertValue(json, Ledger.class) : null;
        } catch (IllegalArgumentException spoilt) {
            return null;
        }
    }

    void store(DataflowJob job, Ledger ledger) {
        Stored before = known.get(job.getMetadata().getUid());
        if (before != null && ledger.equals(before.ledger())) {
            return;
        }
        ConfigMap map = new ConfigMapBuilder()
                .withMetadata(JobObjects.metadata(job, name(job))
                        .withOwnerReferences(JobObjects.owner(job))
                        .withResourceVersion(before == null ? null : before.resourceVersion())
                        .build())
                .addToData(KEY, Json.write(ledger))
                .build();
        try {
            remember(
                    job,
                    ledger,
                    before == null
                            ? client.resource(map).create()
                            : client.resource(map).update());
        } catch (KubernetesClientException e) {
            // The write may or may not have happened.
            forget(job);
            if (before != null && e.getCode() == 404) {
                // Someone has deleted it, but nothing is lost yet.
                store(job, ledger);
                return;
            }
            throw e;
        }
    }

    void forget(DataflowJob job) {
        known.remove(job.getMetadata().getUid());
    }

    private Stored remember(DataflowJob job, @Nullable Ledger ledger, ConfigMap map) {
        Stored stored = new Stored(ledger, map.getMetadata().getResourceVersion());
        known.put(job.getMetadata().getUid(), stored);
        return stored;
    }

    private static String name(DataflowJob job) {
        return JobObjects.name(job, "ledger");
    }
}
