package dev.dataflow.core.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.PipelineStep;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** An outline comes from a pod, so nothing in it is believed until it has passed here. */
public final class OutlineCheck {
    private static final int MAX_NODES = 2000;
    private static final int MAX_LINKS = 4000;

    private OutlineCheck() {}

    public static boolean fits(Outline outline, Pipeline pipeline) {
        try {
            Set<String> steps =
                    pipeline.steps().stream().map(PipelineStep::name).collect(toSet());
            Set<Integer> links = new HashSet<>();
            List<Outline.Node> nodes = outline.nodes();
            return nodes.size() <= MAX_NODES
                    && IntStream.range(0, nodes.size()).allMatch(id -> fits(nodes.get(id), id, steps, links))
                    && links.size() <= MAX_LINKS
                    && nodes.stream().anyMatch(node -> node.kind() == Outline.Kind.SINK);
        } catch (NullPointerException missingField) {
            return false;
        }
    }

    private static boolean fits(Outline.Node node, int id, Set<String> steps, Set<Integer> links) {
        requireNonNull(node.kind());
        return node.id() == id
                && steps.contains(node.step())
                && (node.size() == null
                        || (node.size().bytes() >= 0 && node.size().maxTasks() > 0))
                && node.inputs().stream().allMatch(link -> {
                    requireNonNull(link.needs());
                    link.keys().forEach(Objects::requireNonNull);
                    return link.from() >= 0 && link.from() < id && links.add(link.id());
                });
    }
}
