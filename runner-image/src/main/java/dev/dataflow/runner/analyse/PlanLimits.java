package dev.dataflow.runner.analyse;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;

/** The size of the largest outline that the operator accepts. Here the step that goes beyond it can be named. */
final class PlanLimits {
    private static final int NODES = 2000;
    private static final int EDGES = 4000;

    private PlanLimits() {}

    static void check(int nodes, int edges) {
        if (nodes > NODES || edges > EDGES) {
            throw new DataflowException(
                    FailureCode.INVALID_JOB,
                    "with it, the plan has more than " + (nodes > NODES ? NODES + " nodes" : EDGES + " edges")
                            + "; split the job in two");
        }
    }
}
