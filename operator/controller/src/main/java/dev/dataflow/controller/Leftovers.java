package dev.dataflow.controller;

import dev.dataflow.resources.Labels;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The deleted jobs whose scratch files could not all be removed, in one ConfigMap for each namespace, which exists only
 * while there are any. The next job that is deleted on the same claim sweeps those folders, and no others.
 */
record Leftovers(KubernetesClient client, String namespace) {
    private static final String NAME = "dataflow-leftovers";

    /** Keeps the ConfigMap, and the assignment of a sweep, small. */
    private static final int MAX_JOBS = 1000;

    /** The UIDs of those that no pod belongs to any more. */
    List<String> sweepable(String claim) {
        ConfigMap map = resource().get();
        return (map == null ? Map.<String, String>of() : map.getData())
                .entrySet().stream()
                        // Whoever may edit ConfigMaps could put anything here, and it becomes part of a path.
                        .filter(job ->
                                job.getValue().equals(claim) && job.getKey().matches("[0-9a-f-]{36}"))
                        .map(Map.Entry::getKey)
                        .limit(MAX_JOBS)
                        .filter(uid -> client.pods()
                                .inNamespace(namespace)
                                .withLabel(Labels.JOB_UID, uid)
                                .list()
                                .getItems()
                                .isEmpty())
                        .toList();
    }

    void add(String uid, String claim) {
        edit(jobs -> {
            if (jobs.size() < MAX_JOBS) {
                jobs.put(uid, claim);
            }
        });
    }

    void remove(List<String> uids) {
        if (!uids.isEmpty()) {
            edit(jobs -> uids.forEach(jobs::remove));
        }
    }

    /** A conflict is thrown, and the deletion that it belongs to tries again. */
    private void edit(Consumer<Map<String, String>> change) {
        ConfigMap stored = resource().get();
        ConfigMap map = stored != null
                ? stored
                : new ConfigMapBuilder()
                        .withNewMetadata()
                        .withName(NAME)
                        .withNamespace(namespace)
                        .endMetadata()
                        .build();
        change.accept(map.getData());
        if (!map.getData().isEmpty() && stored == null) {
            client.resource(map).create();
        } else if (!map.getData().isEmpty()) {
            client.resource(map).update();
        } else if (stored != null) {
            client.resource(map)
                    .lockResourceVersion(map.getMetadata().getResourceVersion())
                    .delete();
        }
    }

    private Resource<ConfigMap> resource() {
        return client.configMaps().inNamespace(namespace).withName(NAME);
    }
}
