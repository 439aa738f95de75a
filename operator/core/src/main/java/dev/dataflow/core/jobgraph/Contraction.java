package dev.dataflow.core.jobgraph;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.dataflow.core.DisjointSets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Groups of an acyclic graph's vertices, which are merged along edges in such a way that no group waits for itself. */
final class Contraction {
    /** An edge, and whether it may lie inside a group. */
    record Arc(int from, int to, boolean joins) {}

    private final List<Arc> arcs;
    private final DisjointSets groups;

    Contraction(int vertices, List<Arc> arcs) {
        this.arcs = arcs;
        this.groups = new DisjointSets(vertices);
    }

    int groupOf(int vertex) {
        return groups.find(vertex);
    }

    void merge(int one, int other) {
        groups.merge(one, other);
    }

    /** Merges along every arc that allows it. They must be in the order of their heads. */
    void contract() {
        Map<Integer, Long> inputs = arcs.stream().collect(groupingBy(Arc::to, Collectors.counting()));
        for (Arc arc : arcs) {
            if (arc.joins()
                    && (requireNonNull(inputs.get(arc.to())) == 1
                            || !hasDetour(groupOf(arc.from()), groupOf(arc.to())))) {
                merge(arc.from(), arc.to());
            }
        }
    }

    /** Whether rows also get from one group to the other by a way that would stay outside the two. */
    private boolean hasDetour(int from, int to) {
        Map<Integer, List<Arc>> leaving = arcs.stream().collect(groupingBy(arc -> groupOf(arc.from())));
        Set<Integer> seen = new HashSet<>(Set.of(from));
        Deque<Integer> open = new ArrayDeque<>(seen);
        while (!open.isEmpty()) {
            int group = open.pop();
            for (Arc arc : leaving.getOrDefault(group, List.of())) {
                int next = groupOf(arc.to());
                if (next == to && !(group == from && arc.joins())) {
                    return true;
                }
                if (next != to && seen.add(next)) {
                    open.push(next);
                }
            }
        }
        return false;
    }
}
