package dev.dataflow.core.streamgraph;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.spec.JobSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Places an outline's operators as the job asks, and picks the partitioner of each edge. */
public final class StreamGraphGenerator {
    private final Outline outline;
    private final boolean pipelined;
    private final EarlyStops earlyStops;
    private final Parallelism parallelism;
    private final Map<String, Placement> placements;

    /** For each node whose rows are hashed or in ranges, the link that made them so. */
    private final Map<Integer, Outline.Link> spreadBy = new HashMap<>();

    private StreamGraphGenerator(JobSpec spec, Pipeline pipeline, Outline outline) {
        Map<String, Placement> ofSteps = Placement.of(pipeline);
        this.outline = outline;
        pipelined = spec.mode() == JobSpec.ExecutionMode.PIPELINED;
        earlyStops = new EarlyStops(outline, pipeline);
        placements = ofSteps;
        parallelism = new Parallelism(
                outline,
                earlyStops,
                spec.parallelism(),
                node -> requireNonNull(ofSteps.get(node.step())).parallelism());
    }

    public static StreamGraph generate(JobSpec spec, Pipeline pipeline, Outline outline) {
        StreamGraphGenerator generator = new StreamGraphGenerator(spec, pipeline, outline);
        Map<String, Integer> nodesOfStep = new HashMap<>();
        List<StreamNode> nodes = new ArrayList<>();
        List<StreamEdge> edges = new ArrayList<>();
        for (Outline.Node operator : outline.nodes()) {
            nodes.add(generator.node(operator, nodesOfStep.merge(operator.step(), 1, Integer::sum), spec));
            edges.addAll(generator.edgesInto(operator));
        }
        return new StreamGraph(List.copyOf(nodes), List.copyOf(edges));
    }

    private StreamNode node(Outline.Node operator, int numberInStep, JobSpec spec) {
        Placement placement = requireNonNull(placements.get(operator.step()));
        return new StreamNode(
                operator,
                numberInStep == 1 ? operator.step() : operator.step() + "/" + numberInStep,
                parallelism.of(operator.id()),
                parallelism.isAutomatic(operator.id()),
                !Objects.equals(spec.chaining(), false) && (placement.chain() || numberInStep > 1),
                earlyStops.stopsEarly(operator.id()),
                placement.resources());
    }

    private List<StreamEdge> edgesInto(Outline.Node node) {
        List<StreamEdge> edges = new ArrayList<>();
        for (Outline.Link link : node.inputs()) {
            Partitioner partitioner = partitioner(link, node);
            edges.add(new StreamEdge(link.id(), link.from(), node.id(), partitioner, blocks(link, partitioner, node)));
        }
        // A broadcast side says nothing about where the node's rows are.
        List<Integer> placing = IntStream.range(0, edges.size())
                .filter(index -> edges.get(index).partitioner() != Partitioner.BROADCAST)
                .boxed()
                .toList();
        if (!placing.isEmpty()) {
            Outline.Link first = node.inputs().get(placing.get(0));
            Outline.Link spread = switch (edges.get(placing.get(0)).partitioner()) {
                case FORWARD -> placing.size() == 1 ? spreadBy.get(first.from()) : null;
                case HASH, RANGE -> first;
                case REBALANCE, BROADCAST, GATHER -> null;
            };
            if (spread != null) {
                spreadBy.put(node.id(), spread);
            }
        }
        return edges;
    }

    /** Ranges come from samples of all rows, and a broadcast is a join's build side or a value that every row needs. */
    private boolean blocks(Outline.Link link, Partitioner partitioner, Outline.Node consumer) {
        if (consumer.streaming()) {
            return !outline.nodes().get(link.from()).streaming();
        }
        return !pipelined || link.blocks() || partitioner == Partitioner.RANGE || partitioner == Partitioner.BROADCAST;
    }

    private Partitioner partitioner(Outline.Link link, Outline.Node consumer) {
        boolean equal = parallelism.of(link.from()) == parallelism.of(consumer.id());
        if (link.needs() == Partitioner.FORWARD) {
            return equal ? Partitioner.FORWARD : Partitioner.REBALANCE;
        }
        // Several inputs must be spread alike, which only one exchange of them all ensures.
        boolean alone = consumer.inputs().stream()
                .allMatch(other -> other.id() == link.id() || other.needs() == Partitioner.BROADCAST);
        Outline.Link spread =
                equal && alone && consumer.kind() != Outline.Kind.STATE ? spreadBy.get(link.from()) : null;
        return spread != null && satisfies(spread, link) ? Partitioner.FORWARD : link.needs();
    }

    private static boolean satisfies(Outline.Link spread, Outline.Link wanted) {
        return wanted.needs() == Partitioner.HASH
                ? spread.needs() == Partitioner.HASH && wanted.keys().containsAll(spread.keys())
                : spread.needs() == wanted.needs() && spread.keys().equals(wanted.keys());
    }
}
