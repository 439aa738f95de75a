package dev.dataflow.core;

import static dev.dataflow.core.Specs.spec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.core.check.PipelineCheck;
import dev.dataflow.core.executiongraph.Stage;
import dev.dataflow.core.streamgraph.StreamEdge;
import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.spec.JobSpec;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompiledPlanTest {
    private static final long GIB = 1L << 30;
    private static final String A = "'name': 'a', 'generate': {'rows': 1}";
    private static final String B = "'name': 'b', 'map': 'x'";
    private static final String C = "'name': 'c', 'map': 'x'";
    private static final String OUT = "'name': 'out', 'take': 1";

    private static CompiledPlan compile(JobSpec spec, Specs.Nodes nodes) {
        return CompiledPlan.compile(spec, PipelineCheck.check(spec), nodes.outline());
    }

    private static List<String> vertices(CompiledPlan plan) {
        return plan.jobGraph().vertices().stream()
                .map(vertex -> vertex.name() + " x" + vertex.parallelism())
                .toList();
    }

    private static List<Partitioner> partitioners(CompiledPlan plan) {
        return plan.streamGraph().edges().stream().map(StreamEdge::partitioner).toList();
    }

    private static Specs.Nodes line(long bytes, String intoB) {
        return new Specs.Nodes().source("a", bytes).node("b", intoB).sink("out", "b");
    }

    @Test
    void forwardEdgesChain() {
        assertThat(vertices(compile(spec("'parallelism': 3", A, B, OUT), line(1, "a"))))
                .containsExactly("a -> b -> out x3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'chain': false", "'resources': {'limits': {'memory': '8Gi'}}"})
    void aStepCanAskForItsOwnStage(String setting) {
        CompiledPlan plan = compile(spec("'parallelism': 2", A, B + ", " + setting, OUT), line(1, "a"));

        assertThat(vertices(plan).get(0)).isEqualTo("a x2");
        assertThat(plan.executionGraph().vertices().get(1).task(1).inputs())
                .singleElement()
                .satisfies(edge -> {
                    assertThat(edge.size()).isEqualTo(1);
                    assertThat(edge.first().producer()).isEqualTo(new TaskId(1, 1));
                });
    }

    @Test
    void withoutChainingEachNodeIsAVertex() {
        assertThat(vertices(compile(spec("'parallelism': 2, 'chaining': false", A, B, OUT), line(1, "a"))))
                .containsExactly("a x2", "b x2", "out x2");
    }

    @Test
    void unequalParallelismRebalances() {
        CompiledPlan plan = compile(spec("'parallelism': 2", A, B + ", 'parallelism': 5", OUT), line(1, "a"));

        assertThat(partitioners(plan)).containsExactly(Partitioner.REBALANCE, Partitioner.REBALANCE);
    }

    @Test
    void anEdgeStepPassesItsParallelismOn() {
        CompiledPlan plan = compile(spec("", A, "'rebalance': {}, 'parallelism': 8", B, OUT), line(1, "a REBALANCE"));

        assertThat(vertices(plan)).containsExactly("a x1", "b -> out x8");
    }

    @Test
    void anExchangeIsDroppedOnlyWhenTheRowsArePartitionedOnItsKeys() {
        Function<String, CompiledPlan> needing = keys -> compile(
                spec("'parallelism': 2", A, B, C, OUT),
                new Specs.Nodes()
                        .source("a", 1)
                        .node("b", "a HASH k j")
                        .node("c", "b HASH " + keys)
                        .sink("out", "c"));

        assertThat(vertices(needing.apply("j k i"))).containsExactly("a x2", "b -> c -> out x2");
        assertThat(vertices(needing.apply("k"))).containsExactly("a x2", "b x2", "c -> out x2");
    }

    @Test
    void aRebalanceBetweenThemUndoesAPartitioning() {
        CompiledPlan plan = compile(
                spec("'parallelism': 2", A, B + ", 'parallelism': 3", C, OUT),
                new Specs.Nodes()
                        .source("a", 1)
                        .node("b", "a HASH k")
                        .node("c", "b")
                        .sink("out", "c HASH k"));

        assertThat(partitioners(plan)).containsExactly(Partitioner.HASH, Partitioner.REBALANCE, Partitioner.HASH);
    }

    @Test
    void aForwardUnionCostsNoStage() {
        JobSpec spec = spec("", A, "'name': 'b', 'generate': {'rows': 1}", "'union': ['a', 'b']", OUT);
        CompiledPlan plan = compile(
                spec, new Specs.Nodes().source("a", GIB).source("b", 3 * GIB).sink("out", "a", "b"));

        assertThat(vertices(plan)).containsExactly("a -> b -> out x6");
    }

    @Test
    void aChainNeverWaitsForItself() {
        JobSpec spec = spec("'parallelism': 2", A, B, "'union': ['a', 'b']", OUT);
        CompiledPlan plan = compile(
                spec, new Specs.Nodes().source("a", 1).node("b", "a HASH k").sink("out", "a", "b"));

        assertThat(vertices(plan)).containsExactly("a x2", "b -> out x2");
        assertThat(plan.stages()).extracting(Stage::parents).containsExactly(List.of(), List.of(1));
        assertThat(plan.stages()).extracting(Stage::kind).containsExactly(Stage.Kind.SHUFFLE_MAP, Stage.Kind.RESULT);
    }

    @Test
    void gatheredRowsStayInOneTask() {
        assertThat(vertices(compile(spec("'parallelism': 4", A, B, OUT), line(1, "a GATHER"))))
                .containsExactly("a x4", "b -> out x1");
    }

    @Test
    void aSmallJobIsOneTaskAndATerabyteFansOut() {
        CompiledPlan small = compile(spec("", A, B, OUT), line(1000, "a HASH k"));
        CompiledPlan large = compile(spec("", A, B, OUT), line(1024 * GIB, "a HASH k"));

        assertThat(small.whole()).isTrue();
        assertThat(vertices(small)).containsExactly("a -> b -> out x1");
        assertThat(large.whole()).isFalse();
        assertThat(vertices(large)).containsExactly("a x2048", "b -> out x2048");
    }

    @Test
    void anExchangeOfAHundredMillionEdgesIsOnlyAView() {
        CompiledPlan plan = compile(spec("'parallelism': 10000", A, B, OUT), line(1, "a HASH k"));

        assertThat(plan.executionGraph().tasks()).isEqualTo(20_000);
        assertThat(plan.executionGraph().edges()).isEqualTo(100_000_000L);
    }
}
