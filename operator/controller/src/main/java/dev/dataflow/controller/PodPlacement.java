package dev.dataflow.controller;

import dev.dataflow.core.schedule.Decision;
import dev.dataflow.resources.Labels;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What Dataflow adds to a job's own wishes of where its pods run. */
final class PodPlacement {
    /** How long a pod outlasts the verdict that its node is lost. Kubernetes would wait five minutes. */
    private static final long LOST_NODE_SECONDS = 5;

    private static final List<String> LOST_NODE_TAINTS =
            List.of("node.kubernetes.io/unreachable", "node.kubernetes.io/not-ready");

    private PodPlacement() {}

    /** Keeps a pod with those that have the claim mounted now. The first may go anywhere, since it matches itself. */
    static Affinity onOneNode(Affinity given, String claim) {
        return new AffinityBuilder(given)
                .editOrNewPodAffinity()
                .addNewRequiredDuringSchedulingIgnoredDuringExecution()
                .withTopologyKey("kubernetes.io/hostname")
                .withNewLabelSelector()
                .addToMatchLabels(Labels.CLAIM, JobObjects.labelValue(claim))
                .endLabelSelector()
                .endRequiredDuringSchedulingIgnoredDuringExecution()
                .endPodAffinity()
                .build();
    }

    /** The weight is the least, so that the job's own preferences come first. */
    static Affinity hinted(Affinity given, Decision.@Nullable NodeHint node) {
        return node == null
                ? given
                : new AffinityBuilder(given)
                        .editOrNewNodeAffinity()
                        .addNewPreferredDuringSchedulingIgnoredDuringExecution()
                        .withWeight(1)
                        .withNewPreference()
                        .addToMatchFields(new NodeSelectorRequirement(
                                "metadata.name", node.wanted() ? "In" : "NotIn", List.of(node.name())))
                        .endPreference()
                        .endPreferredDuringSchedulingIgnoredDuringExecution()
                        .endNodeAffinity()
                        .build();
    }

    /** The tolerations to add to the job's own, which may name these taints themselves. */
    static List<Toleration> ofLostNodes(List<Toleration> given) {
        return LOST_NODE_TAINTS.stream()
                .filter(taint -> given.stream().noneMatch(own -> taint.equals(own.getKey())))
                .map(taint -> new Toleration("NoExecute", taint, "Exists", LOST_NODE_SECONDS, null))
                .toList();
    }
}
