package dev.dataflow.core.schedule;

import static java.util.stream.Collectors.toMap;

import dev.dataflow.core.CompiledPlan;
import dev.dataflow.core.executiongraph.Stage;
import dev.dataflow.core.jobgraph.IntermediateDataSet;
import dev.dataflow.core.jobgraph.JobEdge;
import dev.dataflow.core.jobgraph.JobVertex;
import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.model.plan.ResultKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Finds the stages of a new plan that an earlier run of the job has finished. */
final class StageReuse {
    /** 96 bits. */
    private static final int KEY_LENGTH = 24;

    private StageReuse() {}

    /** The first entries of a plan's stages, in order. */
    static List<StageLedger> stages(CompiledPlan plan, ResultKeys keys, int run, List<StageLedger> finished) {
        Map<String, StageLedger> byKey =
                finished.stream().collect(toMap(stage -> stage.output().key(), stage -> stage, (one, other) -> one));
        List<StageLedger> stages = new ArrayList<>();
        for (Stage stage : plan.stages()) {
            JobVertex vertex = stage.jobVertex();
            StageLedger fresh = StageLedger.pending(
                    stage.id(), key(vertex, keys, stages), run, vertex.steps(), vertex.parallelism());
            StageLedger earlier = byKey.get(fresh.output().key());
            // A parent that runs again may give other rows, which its other readers would then see.
            boolean parentsAreReused = stage.parents().stream()
                    .allMatch(parent -> stages.get(parent - 1).complete());
            stages.add(earlier != null && parentsAreReused ? earlier.reusedAs(fresh) : fresh);
        }
        return stages;
    }

    /** What a stage computes, from what, in how many tasks, and how it lays that out. Ids count for nothing. */
    private static String key(JobVertex vertex, ResultKeys keys, List<StageLedger> earlier) {
        Function<IntermediateDataSet, String> link =
                set -> keys.links().get(set.id()) + " " + set.partitioner() + " " + set.buckets();
        List<Object> parts = List.of(
                vertex.nodes().stream()
                        .map(node -> String.valueOf(keys.nodes().get(node.id())))
                        .toList(),
                vertex.parallelism(),
                vertex.elastic(),
                vertex.inputs().stream()
                        .map(JobEdge::source)
                        .map(set -> link.apply(set) + " "
                                + earlier.get(set.producer() - 1).output().key())
                        .toList(),
                vertex.outputs().stream().map(link).distinct().sorted().toList());
        return Digest.of(Json.write(parts)).substring(0, KEY_LENGTH);
    }
}
