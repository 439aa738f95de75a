package dev.dataflow.core.streamgraph;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Resources;
import dev.dataflow.model.spec.Step;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a step says about where it runs. An edge has no tasks, so what it says goes to the step after it. */
record Placement(@Nullable Integer parallelism, @Nullable Resources resources, boolean chain) {

    static Map<String, Placement> of(Pipeline pipeline) {
        Map<String, Placement> placements = new HashMap<>();
        for (PipelineStep step : pipeline.steps()) {
            Step spec = step.spec();
            Placement placement =
                    new Placement(spec.parallelism(), spec.resources(), !Objects.equals(spec.chain(), false));
            for (String input : step.inputs()) {
                if (pipeline.step(input).operation().role() == Operation.Role.EDGE) {
                    placement = placement.orElse(requireNonNull(placements.get(input)));
                }
            }
            placements.put(step.name(), placement);
        }
        return placements;
    }

    private Placement orElse(Placement edge) {
        return new Placement(
                parallelism == null ? edge.parallelism : parallelism,
                resources == null ? edge.resources : resources,
                chain && edge.chain);
    }
}
