package dev.dataflow.core.streamgraph;

import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.spec.Limits;
import dev.dataflow.model.spec.Operation;

/**
 * Finds the nodes of which only some rows are wanted, no matter which: all their readers lead row by row to a limit or a
 * take without a sort. Each task stops once it has enough rows, so the size of the data says nothing about their work.
 */
final class EarlyStops {
    /** Rows that pass a filter may be few and far between. As many tasks look for them as run at once by default. */
    private static final int TASKS_TO_SEARCH = 100;

    private final int[] mostTasks;

    EarlyStops(Outline outline, Pipeline pipeline) {
        mostTasks = new int[outline.nodes().size()];
        int[] readers = new int[mostTasks.length];
        for (int id = mostTasks.length - 1; id >= 0; id--) {
            Outline.Node node = outline.nodes().get(id);
            // Any node but a source is computed in full for several readers.
            if (readers[id] == 0 || (readers[id] > 1 && node.size() == null)) {
                mostTasks[id] = Limits.PARALLELISM;
            }
            Operation operation = pipeline.step(node.step()).operation();
            for (Outline.Link link : node.inputs()) {
                readers[link.from()]++;
                mostTasks[link.from()] = Math.max(mostTasks[link.from()], wanted(node, operation, link));
            }
        }
    }

    /** The number of tasks beyond which more would only read rows that nobody wants. */
    int mostTasks(int node) {
        return mostTasks[node];
    }

    boolean stopsEarly(int node) {
        return mostTasks[node] < Limits.PARALLELISM;
    }

    private int wanted(Outline.Node reader, Operation operation, Outline.Link link) {
        boolean anyRows = (reader.kind() == Outline.Kind.LIMIT || operation == Operation.TAKE)
                && link.needs() == Partitioner.GATHER
                && link.keys().isEmpty();
        boolean rowWise = reader.kind() == Outline.Kind.SELECT && link.needs() == Partitioner.FORWARD;
        if (!anyRows && !rowWise) {
            return Limits.PARALLELISM;
        }
        boolean mayDropRows = switch (operation) {
            case MAP, EXTEND, LIMIT, TAKE -> false;
            default -> true;
        };
        return Math.max(anyRows ? 1 : mostTasks[reader.id()], mayDropRows ? TASKS_TO_SEARCH : 1);
    }
}
