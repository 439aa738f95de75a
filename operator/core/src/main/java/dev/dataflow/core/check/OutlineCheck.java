package dev.dataflow.core.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.spec.Limits;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Checks that an outline is a bounded graph of the job's steps. One that lacks a field throws a NullPointerException. */
final class OutlineCheck {
    private OutlineCheck() {}

    static boolean fits(Outline outline, Pipeline pipeline) {
        Set<String> steps = pipeline.steps().stream().map(PipelineStep::name).collect(toSet());
        Set<Integer> links = new HashSet<>();
        List<Outline.Node> nodes = outline.nodes();
        return nodes.size() <= Limits.PLAN_NODES
                && IntStream.range(0, nodes.size()).allMatch(id -> fits(nodes.get(id), id, steps, links))
                && links.size() <= Limits.PLAN_EDGES
                && outline.isStream()
                        == pipeline.steps().stream()
                                .anyMatch(step -> step.spec().unbounded())
                && nodes.stream()
                        .allMatch(node -> node.streaming()
                                || node.inputs().stream()
                                        .noneMatch(
                                                link -> nodes.get(link.from()).streaming()))
                && nodes.stream().anyMatch(node -> node.kind() == Outline.Kind.SINK);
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
