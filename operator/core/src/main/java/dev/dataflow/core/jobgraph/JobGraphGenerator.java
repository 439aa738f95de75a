package dev.dataflow.core.jobgraph;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.dataflow.core.streamgraph.StreamEdge;
import dev.dataflow.core.streamgraph.StreamGraph;
import dev.dataflow.core.streamgraph.StreamNode;
import dev.dataflow.model.plan.Partitioner;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chains operators. An edge is chained when no row changes task on it, both ends want the same pods, and chaining is
 * on. So a chain may fork, and may join again in a union.
 */
public final class JobGraphGenerator {
    private final StreamGraph graph;
    private final Contraction chains;

    private JobGraphGenerator(StreamGraph graph) {
        this.graph = graph;
        this.chains = new Contraction(
                graph.nodes().size(),
                graph.edges().stream()
                        .map(edge -> new Contraction.Arc(edge.from(), edge.to(), isChainable(edge, graph)))
                        .toList());
    }

    /**
     * Builds the graph.
     *
     * @param whole whether all operators run in one task, whatever their edges
     */
    public static JobGraph generate(StreamGraph graph, boolean whole) {
        JobGraphGenerator generator = new JobGraphGenerator(graph);
        if (whole) {
            graph.nodes().forEach(node -> generator.chains.merge(0, node.id()));
        } else {
            generator.chains.contract();
        }
        return generator.vertices();
    }

    private static boolean isChainable(StreamEdge edge, StreamGraph graph) {
        StreamNode producer = graph.node(edge.from());
        StreamNode consumer = graph.node(edge.to());
        return consumer.chainable()
                && producer.operator().streaming() == consumer.operator().streaming()
                && producer.parallelism() == consumer.parallelism()
                && (edge.partitioner() == Partitioner.FORWARD || consumer.parallelism() == 1)
                && Objects.equals(producer.resources(), consumer.resources());
    }

    private JobGraph vertices() {
        List<StreamEdge> exchanges = graph.edges().stream()
                .filter(edge -> chains.groupOf(edge.from()) != chains.groupOf(edge.to()))
                .toList();
        Map<Integer, List<StreamEdge>> into = exchanges.stream().collect(groupingBy(edge -> chains.groupOf(edge.to())));
        Map<Integer, Integer> vertexOfChain = new LinkedHashMap<>();
        graph.nodes().forEach(node -> number(chains.groupOf(node.id()), into, vertexOfChain));
        Function<Integer, Integer> vertexOf = node -> requireNonNull(vertexOfChain.get(chains.groupOf(node)));
        Set<Integer> pipelined = Pipelining.among(exchanges, graph, vertexOf);
        List<JobEdge> edges = exchanges.stream()
                .map(edge -> new JobEdge(
                        new IntermediateDataSet(
                                edge.id(),
                                vertexOf.apply(edge.from()),
                                edge.partitioner(),
                                graph.node(edge.to()).parallelism(),
                                pipelined.contains(edge.id())),
                        vertexOf.apply(edge.to())))
                .toList();
        Map<Integer, List<StreamNode>> members = graph.nodes().stream()
                .collect(groupingBy(node -> vertexOf.apply(node.id()), TreeMap::new, Collectors.toList()));
        return new JobGraph(members.entrySet().stream()
                .map(chain -> vertex(chain.getKey(), chain.getValue(), edges))
                .toList());
    }

    /** Numbers a chain after all that it reads. */
    private void number(int chain, Map<Integer, List<StreamEdge>> into, Map<Integer, Integer> vertexOfChain) {
        if (!vertexOfChain.containsKey(chain)) {
            into.getOrDefault(chain, List.of())
                    .forEach(edge -> number(chains.groupOf(edge.from()), into, vertexOfChain));
            vertexOfChain.put(chain, vertexOfChain.size() + 1);
        }
    }

    private static JobVertex vertex(int id, List<StreamNode> nodes, List<JobEdge> edges) {
        List<JobEdge> inputs =
                edges.stream().filter(edge -> edge.consumer() == id).toList();
        List<IntermediateDataSet> outputs = edges.stream()
                .map(JobEdge::source)
                .filter(dataSet -> dataSet.producer() == id)
                .toList();
        // A source's size is known from the start, the two ends of a forward exchange must keep one count, and those
        // of a pipelined one start together.
        boolean elastic = nodes.stream()
                        .allMatch(node -> node.elastic()
                                && node.operator().size() == null
                                && !node.operator().streaming())
                && Stream.concat(inputs.stream().map(JobEdge::source), outputs.stream())
                        .noneMatch(dataSet -> dataSet.partitioner() == Partitioner.FORWARD || dataSet.pipelined());
        return new JobVertex(id, List.copyOf(nodes), elastic, inputs, outputs);
    }
}
