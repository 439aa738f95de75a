package dev.dataflow.core.streamgraph;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.core.DisjointSets;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.model.spec.Limits;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides how many tasks run each node. */
final class Parallelism {
    private final int[] tasks;

    /** Nodes whose count is taken from the size of the data. */
    private final BitSet automatic = new BitSet();

    /** Nodes whose rows are all in one task by necessity, such as after a limit. */
    private final BitSet gathered = new BitSet();

    private final double[] bytes;

    private final EarlyStops earlyStops;

    Parallelism(
            Outline outline,
            EarlyStops earlyStops,
            @Nullable Integer ofJob,
            Function<Outline.Node, @Nullable Integer> ofStep) {
        this.earlyStops = earlyStops;
        tasks = new int[outline.nodes().size()];
        bytes = new double[tasks.length];
        for (Outline.Node node : outline.nodes()) {
            tasks[node.id()] = decide(node, ofJob, ofStep.apply(node));
        }
        levelForwardGroups(outline);
    }

    int of(int node) {
        return tasks[node];
    }

    boolean isAutomatic(int node) {
        return automatic.get(node);
    }

    private int decide(Outline.Node node, @Nullable Integer ofJob, @Nullable Integer ofStep) {
        Outline.Size size = node.size();
        List<Outline.Link> inputs = node.inputs().stream()
                .filter(link -> link.needs() != Partitioner.BROADCAST)
                .toList();
        boolean staysGathered = size == null
                && (ofStep == null || inputs.isEmpty())
                && inputs.stream()
                        .allMatch(link -> gathered.get(link.from())
                                && (link.needs() == Partitioner.FORWARD || link.needs() == Partitioner.RANGE));
        if (staysGathered || inputs.stream().anyMatch(link -> link.needs() == Partitioner.GATHER)) {
            gathered.set(node.id());
            return 1;
        }
        bytes[node.id()] = size != null
                ? (double) size.bytes()
                : inputs.stream().mapToDouble(link -> bytes[link.from()]).sum();
        if (ofStep != null || ofJob != null) {
            return requireNonNullElse(ofStep, ofJob);
        }
        automatic.set(node.id());
        int bySize =
                (int) Math.max(1, Math.min(Limits.PARALLELISM, Math.ceil(bytes[node.id()] / Outline.BYTES_PER_TASK)));
        if (size != null) {
            return Math.min(Math.min(bySize, size.maxTasks()), earlyStops.mostTasks(node.id()));
        }
        int widestInput =
                inputs.stream().mapToInt(link -> tasks[link.from()]).max().orElseThrow();
        boolean forward = inputs.stream().allMatch(link -> link.needs() == Partitioner.FORWARD);
        return forward ? widestInput : Math.max(widestInput, bySize);
    }

    /** Gives the branches of a union one count where we are free to, so that it needs no exchange. */
    private void levelForwardGroups(Outline outline) {
        DisjointSets groups = new DisjointSets(tasks.length);
        for (Outline.Node node : outline.nodes()) {
            for (Outline.Link link : node.inputs()) {
                if (link.needs() == Partitioner.FORWARD && automatic.get(node.id()) && automatic.get(link.from())) {
                    groups.merge(link.from(), node.id());
                }
            }
        }
        automatic.stream().forEach(id -> tasks[groups.find(id)] = Math.max(tasks[groups.find(id)], tasks[id]));
        automatic.stream().forEach(id -> tasks[id] = tasks[groups.find(id)]);
    }
}
