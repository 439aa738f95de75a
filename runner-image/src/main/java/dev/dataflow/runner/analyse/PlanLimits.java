package dev.dataflow.runner.analyse;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Limits;

/** The size of the largest outline that the operator accepts. Here the step that goes beyond it can be named. */
final class PlanLimits {

    private PlanLimits() {}

    static void check(int nodes, int edges) {
        if (nodes > Limits.PLAN_NODES || edges > Limits.PLAN_EDGES) {
            throw new DataflowException(
                    FailureCode.INVALID_JOB,
                    "with it, the plan has more than "
                            + (nodes > Limits.PLAN_NODES ? Limits.PLAN_NODES + " nodes" : Limits.PLAN_EDGES + " edges")
                            + "; split the job in two");
        }
    }
}
