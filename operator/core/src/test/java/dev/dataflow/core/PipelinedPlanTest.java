package dev.dataflow.core;

import static dev.dataflow.core.Specs.spec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.core.check.PipelineCheck;
import dev.dataflow.core.executiongraph.RegionGroup;
import dev.dataflow.core.explain.ExplainFormat;
import dev.dataflow.core.jobgraph.JobEdge;
import dev.dataflow.core.jobgraph.JobVertex;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.spec.JobSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelinedPlanTest {
    private static final long MIB = 1 << 20;
    private static final String PIPELINED = "'execution': 'Pipelined', 'parallelism': 2";
    private static final String SOURCE = "'name': 'a', 'generate': {'rows': 1}";
    private static final String STREAM = "'name': 'a', 'generate': {'rowsPerSecond': 1}";

    /** Only the outline says which step reads which, so the steps after the first are a plain line. */
    private static CompiledPlan compile(String fields, String first, Specs.Nodes nodes) {
        Stream<String> between = nodes.outline().nodes().stream()
                .map(Outline.Node::step)
                .filter(step -> !Set.of("a", "out").contains(step))
                .map(step -> "'name': '" + step + "', 'map': 'x'");
        JobSpec spec = spec(
                fields,
                Stream.of(Stream.of(first), between, Stream.of("'name': 'out', 'write': {'path': 'o'}"))
                        .flatMap(steps -> steps)
                        .toArray(String[]::new));
        return CompiledPlan.compile(spec, PipelineCheck.check(spec), nodes.outline());
    }

    private static List<String> groups(CompiledPlan plan) {
        return plan.executionGraph().groups().stream()
                .map(group -> group + ": " + group.regions() + " of " + group.size())
                .toList();
    }

    private static Specs.Nodes line(String intoB) {
        return new Specs.Nodes().source("a", 1).node("b", intoB).sink("out", "b");
    }

    @ParameterizedTest
    @CsvSource({"a HASH k, 1", "a REBALANCE, 1", "a GATHER, 1", "a RANGE k, 4", "a HASH k!, 4"})
    void anExchangeIsPipelinedUnlessItsReaderNeedsAllOfIt(String link, int regions) {
        assertThat(compile(PIPELINED, SOURCE, line(link)).executionGraph().regions())
                .isEqualTo(regions);
    }

    @Test
    void forwardExchangesMakeARegionForEachIndex() {
        assertThat(groups(compile(PIPELINED + ", 'chaining': false", SOURCE, line("a"))))
                .containsExactly("stages 1, 2, 3: 2 of 3");
    }

    @Test
    void aDiamondBlocksWhereItsOtherSideDoes() {
        CompiledPlan plan = compile(
                PIPELINED,
                SOURCE,
                new Specs.Nodes()
                        .source("a", 1)
                        .node("b", "a HASH k")
                        .node("c", "a HASH j", "b HASH j!")
                        .sink("out", "c GATHER"));

        assertThat(ExplainFormat.TEXT.render(plan)).endsWith("""
                ExecutionGraph: 7 tasks, 2 regions, 14 edges
                  each task of 2 reads 2 partitions of 1 (hash, pipelined)
                  each task of 3 reads 2 partitions of 1 (hash, blocking)
                  each task of 3 reads 2 partitions of 2 (hash, blocking)
                  each task of 4 reads 2 partitions of 3 (gather, pipelined)
                  stages 1, 2 run together, in 1 region of 4 tasks
                  stages 3, 4 run together, in 1 region of 3 tasks

                Stages: 4
                  1  ShuffleMap  2 tasks
                  2  ShuffleMap  2 tasks, with 1
                  3  ShuffleMap  2 tasks, after 1, 2
                  4  Result      1 task, with 3
                """);
    }

    @Test
    void inNoGraphDoesARegionWaitForItself() {
        for (int seed = 0; seed < 500; seed++) {
            CompiledPlan plan = compile(PIPELINED, SOURCE, randomGraph(new Random(seed)));
            Map<Integer, RegionGroup> groupOf = new HashMap<>();
            plan.executionGraph().groups().forEach(group -> group.stages().forEach(stage -> groupOf.put(stage, group)));
            List<JobEdge> edges = plan.jobGraph().vertices().stream()
                    .flatMap(vertex -> vertex.inputs().stream())
                    .toList();
            Set<RegionGroup> waiting = new HashSet<>(groupOf.values());
            for (int round = 0; round < groupOf.size(); round++) {
                waiting.retainAll(edges.stream()
                        .filter(edge -> !edge.source().pipelined()
                                && waiting.contains(groupOf.get(edge.source().producer())))
                        .map(edge -> groupOf.get(edge.consumer()))
                        .toList());
            }

            assertThat(waiting).as("seed " + seed).isEmpty();
            assertThat(edges)
                    .filteredOn(edge -> edge.source().pipelined())
                    .noneMatch(edge -> plan.streamGraph().edges().stream()
                            .anyMatch(flow -> flow.id() == edge.source().id() && flow.blocks()));
        }
    }

    private static Specs.Nodes randomGraph(Random random) {
        Specs.Nodes nodes = new Specs.Nodes().source("a", 1).source("s", 1);
        List<String> names = new ArrayList<>(List.of("a", "s"));
        List<String> links = List.of("", " HASH k", " HASH j", " REBALANCE", " HASH k!", " RANGE k");
        for (int node = 0; node < 9; node++) {
            nodes.node(
                    "n" + node,
                    Stream.generate(() ->
                                    names.get(random.nextInt(names.size())) + links.get(random.nextInt(links.size())))
                            .limit(1 + random.nextInt(3))
                            .toArray(String[]::new));
            names.add("n" + node);
        }
        return nodes.sink("out", "n8");
    }

    @Test
    void aStageWithAPipelinedExchangeIsNotElastic() {
        Specs.Nodes nodes =
                new Specs.Nodes().source("a", 4096 * MIB).node("b", "a HASH k").sink("out", "b RANGE k");

        assertThat(compile("'execution': 'Pipelined'", SOURCE, nodes).jobGraph().vertices())
                .extracting(JobVertex::elastic)
                .containsExactly(false, false, true);
    }

    @ParameterizedTest
    @CsvSource({"1, 100, 4", "640, 100, 20", "640, 11, 5", "640, 1, 1"})
    void aSourceIsCutIntoSegmentsByItsSize(long mebibytes, int maxTasks, int segments) {
        Specs.Nodes nodes = new Specs.Nodes()
                .source("a", new Outline.Size(mebibytes * MIB, maxTasks), false)
                .node("b", "a HASH k")
                .sink("out", "b HASH j");

        assertThat(compile(PIPELINED, SOURCE, nodes).jobGraph().vertices())
                .extracting(JobVertex::segments)
                .containsExactly(segments, 1, 1);
    }

    @Test
    void aSourceThatStopsEarlyOrFeedsABlockingExchangeIsOneSegment() {
        Specs.Nodes limited = new Specs.Nodes()
                .source("a", 640 * MIB)
                .add("b", Outline.Kind.LIMIT, "a GATHER")
                .sink("out", "b");

        assertThat(List.of(limited, line("a RANGE k")))
                .map(nodes ->
                        compile(PIPELINED, SOURCE, nodes).stage(1).jobVertex().segments())
                .containsOnly(1);
    }

    @Test
    void aSmallJobStillRunsWhole() {
        assertThat(compile("'execution': 'Pipelined'", SOURCE, line("a HASH k")).whole())
                .isTrue();
    }

    @Test
    void aStreamIsOneRegionAfterItsBoundedSideEvenInOneTask() {
        Specs.Nodes nodes = new Specs.Nodes()
                .unbounded("a")
                .source("s", 1)
                .node("b", "a", "s BROADCAST")
                .add("c", Outline.Kind.STATE, "b HASH k")
                .sink("out", "c");

        assertThat(groups(compile("", STREAM, nodes)))
                .containsExactly("stage 1: 1 of 1", "stage 2 and the coordinator: 1 of 2");
        assertThat(groups(compile("'parallelism': 2, 'chaining': false", STREAM, nodes)))
                .containsExactly("stages 1, 3, 4, 5 and the coordinator: 1 of 9", "stage 2: 2 of 1");
    }

    @Test
    void theExchangeIntoStateIsNeverDropped() {
        Specs.Nodes nodes = new Specs.Nodes()
                .unbounded("a")
                .add("b", Outline.Kind.STATE, "a HASH k")
                .add("c", Outline.Kind.STATE, "b HASH k j")
                .sink("out", "c");

        assertThat(compile("'parallelism': 2", STREAM, nodes).jobGraph().vertices())
                .extracting(JobVertex::name)
                .containsExactly("a", "b", "c -> out");
    }
}
