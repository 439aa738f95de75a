package dev.dataflow.core.streamgraph;

import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.spec.Resources;
import org.jspecify.annotations.Nullable;

/**
 * One operator.
 *
 * @param name its step's, numbered if the step has several nodes
 * @param elastic whether the parallelism is only a bound, since the job sets none
 * @param chainable whether it may run in the same task as its inputs
 * @param stopsEarly whether only some of its rows are wanted
 */
public record StreamNode(
        Outline.Node operator,
        String name,
        int parallelism,
        boolean elastic,
        boolean chainable,
        boolean stopsEarly,
        @Nullable Resources resources) {

    public int id() {
        return operator.id();
    }
}
