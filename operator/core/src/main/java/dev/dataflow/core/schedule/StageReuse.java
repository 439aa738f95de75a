package dev.dataflow.core.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.dataflow.core.CompiledPlan;
import dev.dataflow.core.executiongraph.RegionGroup;
import dev.dataflow.core.executiongraph.Stage;
import dev.dataflow.core.jobgraph.IntermediateDataSet;
import dev.dataflow.core.jobgraph.JobEdge;
import dev.dataflow.core.jobgraph.JobVertex;
import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.model.plan.ResultKeys;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
        Set<Integer> reused = new HashSet<>();
        for (Stage stage : plan.stages()) {
            JobVertex vertex = stage.jobVertex();
            String key = key(vertex, keys, stages);
            stages.add(StageLedger.pending(stage.id(), key, run, vertex.steps(), vertex.parallelism()));
            if (byKey.containsKey(key) && !vertex.streaming()) {
                reused.add(stage.id());
            }
        }
        // A parent that runs again may give other rows, which its other readers would then see. Segments are gone once
        // read.
        for (int before = -1; before != reused.size(); ) {
            before = reused.size();
            for (RegionGroup group : plan.executionGraph().groups()) {
                if (!reused.containsAll(group.stages())
                        || !group.stages().stream()
                                .allMatch(
                                        id -> reused.containsAll(plan.stage(id).parents()))) {
                    group.stages().forEach(reused::remove);
                }
            }
        }
        stages.replaceAll(fresh -> reused.contains(fresh.output().stage())
                ? requireNonNull(byKey.get(fresh.output().key())).reusedAs(fresh)
                : fresh);
        return stages;
    }

    /** What a stage computes, from what, in how many tasks, and how it lays that out. Ids count for nothing. */
    private static String key(JobVertex vertex, ResultKeys keys, List<StageLedger> earlier) {
        Function<IntermediateDataSet, String> link = set -> keys.links().get(set.id()) + " " + set.partitioner() + " "
                + set.buckets() + (set.pipelined() ? " pipelined" : "");
        List<Object> parts = List.of(
                vertex.nodes().stream()
                        .map(node -> String.valueOf(keys.nodes().get(node.id())))
                        .toList(),
                vertex.parallelism(),
                vertex.elastic(),
                vertex.streaming(),
                vertex.inputs().stream()
                        .map(JobEdge::source)
                        .map(set -> link.apply(set) + " "
                                + earlier.get(set.producer() - 1).output().key())
                        .toList(),
                vertex.outputs().stream().map(link).distinct().sorted().toList());
        return Digest.of(Json.write(parts)).substring(0, KEY_LENGTH);
    }
}
