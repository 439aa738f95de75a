package dev.dataflow.core.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dataflow.core.CompiledPlan;
import dev.dataflow.core.check.PipelineCheck;
import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.executiongraph.RegionGroup;
import dev.dataflow.core.executiongraph.Stage;
import dev.dataflow.core.jobgraph.JobEdge;
import dev.dataflow.core.jobgraph.JobVertex;
import dev.dataflow.core.streamgraph.StreamNode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.StreamProgress;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stages of a run, with its plan task before them and its finish task after, and the work of each task. */
final class RunGraph {
    /** Exchanges are compressed and hold only needed columns, so a task takes fewer of their bytes than of a source's. */
    private static final long EXCHANGE_BYTES_PER_TASK = Outline.BYTES_PER_TASK / 4;

    private final Job job;
    private final Ledger before;
    private final Pipeline pipeline;
    private final Map<Integer, RegionGroup> groups = new HashMap<>();
    private final Map<RegionGroup, List<Integer>> parents = new HashMap<>();
    private @Nullable CompiledPlan plan;

    RunGraph(Job job, Ledger ledger) {
        Outline outline = ledger.outline();
        this.job = job;
        this.before = ledger;
        this.pipeline = PipelineCheck.check(job.spec());
        if (outline != null) {
            compile(outline);
        }
    }

    Pipeline pipeline() {
        return pipeline;
    }

    CompiledPlan compile(Outline outline) {
        plan = CompiledPlan.compile(job.spec(), pipeline, outline);
        groups().forEach(group -> group.stages().forEach(stage -> groups.put(stage, group)));
        parents.clear();
        return plan;
    }

    List<RegionGroup> groups() {
        return plan == null ? List.of() : plan.executionGraph().groups();
    }

    RegionGroup groupOf(int stage) {
        return groups.getOrDefault(stage, RegionGroup.alone(stage));
    }

    Region regionOf(TaskId task) {
        return Region.of(task, groupOf(task.stage()));
    }

    /** The stages that must be complete before this one's regions start: all of each group that its own reads. */
    List<Integer> parents(int stage) {
        return parents.computeIfAbsent(
                groupOf(stage),
                group -> group.stages().stream()
                        .flatMap(member -> producers(member).stream())
                        .map(this::groupOf)
                        .distinct()
                        .filter(other -> !other.equals(group))
                        .flatMap(other -> other.stages().stream())
                        .sorted()
                        .toList());
    }

    private List<Integer> producers(int stage) {
        if (plan == null || stage == TaskId.PLAN.stage()) {
            return List.of();
        }
        return stage == TaskId.FINISH.stage()
                ? plan.stages().stream().filter(Stage::hasSink).map(Stage::id).toList()
                : plan.stage(stage).parents();
    }

    /** The stages that wait for this one, however indirectly, and the finish task. */
    List<Integer> downstreamOf(int stage) {
        Set<Integer> reached = new LinkedHashSet<>(List.of(stage));
        // A group may read one whose stages have higher ids than its first.
        for (int known = 0; known != reached.size(); ) {
            known = reached.size();
            for (Stage later : requireNonNull(plan).stages()) {
                if (parents(later.id()).stream().anyMatch(reached::contains)) {
                    reached.add(later.id());
                }
            }
        }
        reached.remove(stage);
        reached.add(TaskId.FINISH.stage());
        return List.copyOf(reached);
    }

    /** Walks back from the sinks to the unfinished stages whose parents are done, and gives them in order. */
    Collection<Integer> runnable(RunState state) {
        if (plan == null) {
            return List.of(TaskId.PLAN.stage());
        }
        Set<Integer> runnable = new TreeSet<>();
        Set<Integer> seen = new HashSet<>();
        Deque<Integer> open = new ArrayDeque<>(List.of(TaskId.FINISH.stage()));
        while (!open.isEmpty()) {
            int stage = open.pop();
            List<Integer> missing = parents(stage).stream()
                    .filter(parent -> !state.stage(parent).complete())
                    .toList();
            if (missing.isEmpty()) {
                runnable.add(stage);
            }
            missing.stream().filter(seen::add).forEach(open::push);
        }
        return runnable;
    }

    boolean parentsAreDone(int stage, RunState state) {
        return parents(stage).stream().allMatch(parent -> state.stage(parent).complete());
    }

    /** The stages whose parents are not done, each after its parents. */
    List<Integer> blocked(RunState state) {
        return Stream.concat(
                        plan == null ? Stream.empty() : plan.stages().stream().map(Stage::id),
                        Stream.of(TaskId.FINISH.stage()))
                .filter(stage -> !parentsAreDone(stage, state))
                .toList();
    }

    boolean isElastic(int stage) {
        return stage > 0
                && requireNonNull(plan).stage(stage).jobVertex().elastic()
                && plan.stage(stage).jobVertex().parallelism() > 1;
    }

    /** The number of tasks of a stage that is about to start. */
    int tasks(int stage, RunState state) {
        if (stage <= 0) {
            return 1;
        }
        JobVertex vertex = requireNonNull(plan).stage(stage).jobVertex();
        if (!isElastic(stage)) {
            return vertex.parallelism();
        }
        double bytes = parents(stage).stream()
                .mapToDouble(parent -> state.stage(parent).totals().bytes())
                .sum();
        return (int) Math.max(1, Math.min(vertex.parallelism(), Math.ceil(bytes / EXCHANGE_BYTES_PER_TASK)));
    }

    /** When an attempt had all its input: one with a head start waits at first. */
    long workingSince(Observation pod, RunState state) {
        return parents(pod.execution().task().stage()).stream()
                .map(parent -> requireNonNullElse(state.stage(parent).totals().endTime(), state.now()))
                .reduce(pod.since(), Math::max);
    }

    Decision.Launch launch(
            Execution execution, RunState state, Function<Assignment.Compute, Decision.@Nullable NodeHint> node) {
        TaskId task = execution.task();
        StageLedger stage = state.stage(task.stage());
        int doublings = stage.retry(task.index()).doublings();
        if (task.stage() <= 0) {
            Assignment.Work work = task.equals(TaskId.PLAN)
                    ? job.plan(pipeline, before.run().site().environment(), before.runsToKeep())
                    : finish(execution, state);
            return new Decision.Launch(execution, work, null, doublings, null);
        }
        JobVertex vertex = requireNonNull(plan).stage(task.stage()).jobVertex();
        Assignment.Compute work = new Assignment.Compute(
                task,
                stage.output().key(),
                stage.output().tasks(),
                execution.generation(),
                vertex.nodes().stream().map(StreamNode::id).toList(),
                vertex.inputs().stream()
                        .map(JobEdge::source)
                        .map(set -> new Assignment.Input(
                                set.id(),
                                set.partitioner(),
                                set.buckets(),
                                set.pipelined()
                                        ? state.stage(set.producer()).output()
                                        : state.stage(set.producer()).outputForReader()))
                        .toList(),
                vertex.outputs().stream()
                        .map(set -> new Assignment.Output(set.id(), set.partitioner(), set.buckets()))
                        .toList(),
                groupOf(task.stage()).isPipelined() ? region(vertex, state) : null);
        return new Decision.Launch(execution, work, vertex.resources(), doublings, node.apply(work));
    }

    private Assignment.Work finish(Execution execution, RunState state) {
        RegionGroup group = groupOf(TaskId.FINISH.stage());
        if (!group.isStream()) {
            return new Assignment.Finish(producers(TaskId.FINISH.stage()).stream()
                    .map(parent -> state.stage(parent).outputForReader())
                    .toList());
        }
        StreamProgress heard = state.stream().progress();
        return new Assignment.Coordinate(
                execution.generation(),
                group.stages().stream()
                        .filter(id -> id > 0)
                        .map(id -> state.stage(id).output())
                        .toList(),
                job.spec().checkpointInterval().toMillis(),
                state.request().rerunIfSet(),
                heard == null ? 0 : heard.checkpoint());
    }

    private Assignment.Region region(JobVertex vertex, RunState state) {
        Map<Integer, StageOutput> links = new TreeMap<>();
        vertex.pipelinedInputs()
                .forEach(set -> links.put(set.id(), state.stage(set.producer()).output()));
        for (JobVertex reader : requireNonNull(plan).jobGraph().vertices()) {
            reader.pipelinedInputs()
                    .filter(set -> set.producer() == vertex.id())
                    .forEach(set -> links.put(set.id(), state.stage(reader.id()).output()));
        }
        return new Assignment.Region(
                vertex.segments(),
                links,
                vertex.streaming() ? state.stage(TaskId.FINISH.stage()).output().generation(0) : null);
    }
}
