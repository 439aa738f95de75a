package dev.dataflow.core.schedule;

import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Partitioner;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Picks the node that wrote most of a task's input, where the volume's client is likely to have it cached. A node is
 * preferred by no more tasks than it has run producers, since they would otherwise crowd onto its cores.
 */
final class Locality {
    private final RunState state;
    private final List<Observation> observations;
    private final Map<Integer, Map<String, TaskSet>> nodesByStage = new HashMap<>();

    Locality(RunState state, List<Observation> observations) {
        this.state = state;
        this.observations = observations;
    }

    Decision.@Nullable NodeHint of(Assignment.Compute work) {
        // A task reads an even share of each link but a broadcast, so the largest of those counts most.
        Assignment.Input input = work.inputs().stream()
                .filter(link -> link.partitioner() != Partitioner.BROADCAST)
                .max(Comparator.comparingLong(
                        link -> state.stage(link.producer().stage()).totals().bytes()))
                .orElse(null);
        if (input == null) {
            return null;
        }
        long producers = input.producer().tasks();
        int index = work.task().index();
        boolean sliced = input.partitioner() == Partitioner.FORWARD || input.partitioner() == Partitioner.REBALANCE;
        int from = sliced ? (int) (producers * index / work.tasks()) : 0;
        int to = (int) (sliced ? Math.max(from + 1, producers * (index + 1) / work.tasks()) : producers);
        for (Map.Entry<String, TaskSet> node : nodesByStage
                .computeIfAbsent(input.producer().stage(), this::nodes)
                .entrySet()) {
            long there =
                    IntStream.range(from, to).filter(node.getValue()::contains).count();
            if (2 * there > to - from && work.tasks() <= producers && (sliced || index < there)) {
                return new Decision.NodeHint(node.getKey(), true);
            }
        }
        return null;
    }

    /** Those of its finished tasks, and of those that a head start waits for. */
    private Map<String, TaskSet> nodes(int id) {
        StageLedger stage = state.stage(id);
        for (Observation pod : observations) {
            if (pod.execution().task().stage() == id && state.awaits(pod.execution())) {
                stage = stage.ranOn(pod.execution().task().index(), pod.node());
            }
        }
        return stage.nodes();
    }
}
