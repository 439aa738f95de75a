package dev.dataflow.core;

import java.util.stream.IntStream;

/** Groups of the numbers from 0, which start apart and can be merged. */
public final class DisjointSets {
    private final int[] parent;

    public DisjointSets(int size) {
        parent = IntStream.range(0, size).toArray();
    }

    /** The smallest member of this one's group. */
    public int find(int member) {
        int root = member;
        while (parent[root] != root) {
            root = parent[root];
        }
        parent[member] = root;
        return root;
    }

    public void merge(int one, int other) {
        int first = find(one);
        int second = find(other);
        parent[Math.max(first, second)] = Math.min(first, second);
    }
}
