package dev.dataflow.runner.stream;

import static java.util.Objects.requireNonNull;

import dev.dataflow.runner.checkpoint.Checkpoint;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.EventTime;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.OperatorGraph;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.program.State;
import dev.dataflow.runner.segment.Round;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How far time is closed for each state of a stream. That follows the sources above it, and never goes back. */
final class Watermarks {
    private final List<Operator> operators;
    private final StreamInputs inputs;
    private final Map<State, List<Operator>> above = new LinkedHashMap<>();
    private final Map<String, Long> closed = new HashMap<>();
    private long overall;
    private boolean ended;

    Watermarks(Program program, StreamInputs inputs, Checkpoint from) {
        this.operators = program.operators();
        this.inputs = inputs;
        this.overall = from.watermark();
        from.states().forEach((key, state) -> closed.put(key, state.closed()));
        for (Operator operator : operators) {
            if (operator.body() instanceof Body.Stateful stateful) {
                above.put(stateful.state(), new OperatorGraph(operators).upTo(operator.id()));
            }
        }
    }

    boolean wouldClose(long roundsDone) {
        return above.keySet().stream().anyMatch(state -> next(state, roundsDone) > closed(state));
    }

    /**
     * Closes time for the next round, by the keys of the states.
     *
     * @param ends whether no rows will come after it
     */
    Map<String, Round.Closed> advance(long roundsDone, boolean ends) {
        ended = ends;
        Map<String, Round.Closed> spans = new TreeMap<>();
        for (State state : above.keySet()) {
            Round.Closed span = new Round.Closed(closed(state), ends ? EventTime.END : next(state, roundsDone));
            spans.put(state.key(), span);
            closed.put(state.key(), span.after());
        }
        return spans;
    }

    boolean haveEnded() {
        return ended;
    }

    /** That of all the stream's sources together. */
    long overall(long roundsDone) {
        overall = Math.max(overall, inputs.watermark(operators, roundsDone));
        return overall;
    }

    private long closed(State state) {
        return closed.getOrDefault(state.key(), -EventTime.END);
    }

    /** A window below another waits for the start of every one that is still open there. */
    private long next(State state, long roundsDone) {
        List<Operator> feeding = requireNonNull(above.get(state));
        long watermark = inputs.watermark(feeding, roundsDone);
        for (Operator operator : feeding) {
            if (operator.body() instanceof Body.Stateful other
                    && other.state().waits()
                    && !other.state().equals(state)) {
                watermark = Math.min(watermark, other.state().closing().firstOpenStart(closed(other.state())));
            }
        }
        return Math.max(closed(state), state.closing().at(watermark));
    }
}
