package dev.dataflow.core.explain;

import static java.util.stream.Collectors.joining;

import dev.dataflow.core.CompiledPlan;
import dev.dataflow.core.executiongraph.ExecutionEdge;
import dev.dataflow.core.executiongraph.ExecutionGraph;
import dev.dataflow.core.executiongraph.ExecutionJobVertex;
import dev.dataflow.core.executiongraph.RegionGroup;
import dev.dataflow.core.executiongraph.Stage;
import dev.dataflow.core.jobgraph.IntermediateDataSet;
import dev.dataflow.core.jobgraph.JobEdge;
import dev.dataflow.core.jobgraph.JobGraph;
import dev.dataflow.core.jobgraph.JobVertex;
import dev.dataflow.core.streamgraph.StreamGraph;
import dev.dataflow.core.streamgraph.StreamNode;
import java.util.List;
import java.util.Locale;

/** A plan for people to read. */
final class PlanText {
    private final StringBuilder text = new StringBuilder();

    private PlanText() {}

    static String of(CompiledPlan plan) {
        PlanText out = new PlanText();
        out.streamGraph(plan.streamGraph());
        out.jobGraph(plan.jobGraph());
        out.executionGraph(plan.executionGraph());
        out.stages(plan);
        return out.text.toString();
    }

    private void streamGraph(StreamGraph graph) {
        line("StreamGraph: %s", count(graph.nodes().size(), "node"));
        int width = graph.nodes().stream()
                .mapToInt(node -> node.name().length())
                .max()
                .orElse(1);
        for (StreamNode node : graph.nodes()) {
            String inputs = graph.edges().stream()
                    .filter(edge -> edge.to() == node.id())
                    .map(edge -> graph.node(edge.from()).name() + " (" + edge.partitioner() + ")")
                    .collect(joining(", "));
            line(
                    "  %s  %-9s x%-4d %s",
                    node.name() + " ".repeat(width - node.name().length()),
                    node.operator().kind(),
                    node.parallelism(),
                    inputs.isEmpty() ? "" : "<- " + inputs);
            if (node.operator().note() != null) {
                line("  %s  %s", " ".repeat(width), node.operator().note());
            }
        }
    }

    private void jobGraph(JobGraph graph) {
        int vertices = graph.vertices().size();
        line("\nJobGraph: %s", vertices == 1 ? "1 vertex" : vertices + " vertices");
        graph.vertices().forEach(vertex -> line("  %d  %s  x%d", vertex.id(), vertex.name(), vertex.parallelism()));
    }

    private void executionGraph(ExecutionGraph graph) {
        line(
                "\nExecutionGraph: %s, %s, %s",
                count(graph.tasks(), "task"), count(graph.regions(), "region"), count(graph.edges(), "edge"));
        List<RegionGroup> pipelined =
                graph.groups().stream().filter(RegionGroup::isPipelined).toList();
        for (ExecutionJobVertex vertex : graph.vertices()) {
            for (ExecutionEdge edge : vertex.task(0).inputs()) {
                IntermediateDataSet dataSet = edge.first().dataSet();
                line(
                        "  each task of %d reads %s of %d (%s%s)",
                        vertex.jobVertex().id(),
                        count(edge.size(), "partition"),
                        dataSet.producer(),
                        dataSet.partitioner(),
                        pipelined.isEmpty() ? "" : dataSet.pipelined() ? ", pipelined" : ", blocking");
            }
        }
        pipelined.forEach(group -> line(
                "  %s run together, in %s of %s",
                group, count(group.regions(), "region"), count(group.size(), "task")));
    }

    private void stages(CompiledPlan plan) {
        line(
                "\nStages: %d%s",
                plan.stages().size(), plan.whole() ? " (the input is small, so it runs in the job's first pod)" : "");
        for (Stage stage : plan.stages()) {
            JobVertex vertex = stage.jobVertex();
            line(
                    "  %d  %-10s  %s%s%s",
                    stage.id(),
                    stage.kind(),
                    vertex.elastic() && vertex.parallelism() > 1 ? "up to " : "",
                    count(vertex.parallelism(), "task"),
                    producers(vertex, false, ", after ") + producers(vertex, true, ", with "));
        }
    }

    private static String producers(JobVertex vertex, boolean pipelined, String prefix) {
        String ids = vertex.inputs().stream()
                .map(JobEdge::source)
                .filter(set -> set.pipelined() == pipelined)
                .map(IntermediateDataSet::producer)
                .distinct()
                .sorted()
                .map(String::valueOf)
                .collect(joining(", "));
        return ids.isEmpty() ? "" : prefix + ids;
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency of the product
    private void line(String format, Object... arguments) {
        text.append(String.format(Locale.ROOT, format, arguments).stripTrailing())
                .append('\n');
    }
}
