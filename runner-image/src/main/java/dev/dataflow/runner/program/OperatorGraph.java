package dev.dataflow.runner.program;

import dev.dataflow.model.plan.Outline;
import dev.dataflow.runner.source.Unbounded;
import java.util.BitSet;
import java.util.List;

/** Questions about the graph of a program's operators, which have their ids as positions. */
public record OperatorGraph(List<Operator> operators) {
    /** The operators that run for as long as a stream does: those that it reaches, and with those every sink. */
    public BitSet streaming() {
        BitSet streaming = new BitSet();
        for (Operator operator : operators) {
            streaming.set(
                    operator.id(),
                    (operator.body() instanceof Body.Read read && read.source() instanceof Unbounded)
                            || operator.body() instanceof Body.SetAside
                            || operator.feeds().stream().anyMatch(feed -> streaming.get(feed.from())));
        }
        if (!streaming.isEmpty()) {
            operators.stream()
                    .filter(operator -> operator.kind() == Outline.Kind.SINK)
                    .forEach(sink -> streaming.set(sink.id()));
        }
        return streaming;
    }

    /** An operator, and those from which rows come to it. */
    public List<Operator> upTo(int id) {
        BitSet reached = new BitSet();
        reached.set(id);
        for (int next = id; next >= 0; next = reached.previousSetBit(next - 1)) {
            operators.get(next).feeds().forEach(feed -> reached.set(feed.from()));
        }
        return reached.stream().mapToObj(operators::get).toList();
    }

    public Outline outline() {
        BitSet streaming = streaming();
        return new Outline(operators.stream()
                .map(operator -> operator.outline(streaming.get(operator.id())))
                .toList());
    }
}
