package dev.dataflow.core.jobgraph;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.dataflow.core.DisjointSets;
import dev.dataflow.core.streamgraph.StreamEdge;
import dev.dataflow.core.streamgraph.StreamGraph;
import dev.dataflow.core.streamgraph.StreamNode;
import dev.dataflow.model.plan.Partitioner;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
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
    private final DisjointSets chains;

    private JobGraphGenerator(StreamGraph graph) {
        this.graph = graph;
        this.chains = new DisjointSets(graph.nodes().size());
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
            graph.edges().forEach(generator::chainIfPossible);
        }
        return generator.vertices();
    }

    private void chainIfPossible(StreamEdge edge) {
        boolean onlyInput = graph.node(edge.to()).operator().inputs().size() == 1;
        if (isChainable(edge) && (onlyInput || !hasDetour(chains.find(edge.from()), chains.find(edge.to())))) {
            chains.merge(edge.from(), edge.to());
        }
    }

    private boolean isChainable(StreamEdge edge) {
        StreamNode producer = graph.node(edge.from());
        StreamNode consumer = graph.node(edge.to());
        return consumer.chainable()
                && producer.parallelism() == consumer.parallelism()
                && (edge.partitioner() == Partitioner.FORWARD || consumer.parallelism() == 1)
                && Objects.equals(producer.resources(), consumer.resources());
    }

    /** Whether rows also get from one chain to the other by an exchange: merged, the chain would wait for itself. */
    private boolean hasDetour(int from, int to) {
        Map<Integer, List<StreamEdge>> leaving =
                graph.edges().stream().collect(groupingBy(edge -> chains.find(edge.from())));
        Set<Integer> seen = new HashSet<>(Set.of(from));
        Deque<Integer> open = new ArrayDeque<>(seen);
        while (!open.isEmpty()) {
            int chain = open.pop();
            for (StreamEdge edge : leaving.getOrDefault(chain, List.of())) {
                int next = chains.find(edge.to());
                if (next == to && !(chain == from && isChainable(edge))) {
                    return true;
                }
                if (next != to && seen.add(next)) {
                    open.push(next);
                }
            }
        }
        return false;
    }

    private JobGraph vertices() {
        List<StreamEdge> exchanges = graph.edges().stream()
                .filter(edge -> chains.find(edge.from()) != chains.find(edge.to()))
                .toList();
        Map<Integer, List<StreamEdge>> into = exchanges.stream().collect(groupingBy(edge -> chains.find(edge.to())));
        Map<Integer, Integer> vertexOfChain = new LinkedHashMap<>();
        graph.nodes().forEach(node -> number(chains.find(node.id()), into, vertexOfChain));
        Function<Integer, Integer> vertexOf = node -> requireNonNull(vertexOfChain.get(chains.find(node)));
        List<JobEdge> edges = exchanges.stream()
                .map(edge -> new JobEdge(
                        new IntermediateDataSet(
                                edge.id(),
                                vertexOf.apply(edge.from()),
                                edge.partitioner(),
                                graph.node(edge.to()).parallelism()),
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
            into.getOrDefault(chain, List.of()).forEach(edge -> number(chains.find(edge.from()), into, vertexOfChain));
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
        // A source's size is known from the start, and the two ends of a forward exchange must keep one count.
        boolean elastic = nodes.stream()
                        .allMatch(node -> node.elastic() && node.operator().size() == null)
                && Stream.concat(inputs.stream().map(JobEdge::source), outputs.stream())
                        .noneMatch(dataSet -> dataSet.partitioner() == Partitioner.FORWARD);
        return new JobVertex(id, List.copyOf(nodes), elastic, inputs, outputs);
    }
}
