package dev.dataflow.runner.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.checkpoint.Checkpoint;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.EventTime;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.segment.Segment;
import dev.dataflow.runner.source.Source;
import dev.dataflow.runner.source.Unbounded;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stream's unbounded sources, as its coordinator reads them, and the watermarks that they give. */
final class StreamInputs {
    /** By step. */
    private final Map<String, Input> inputs = new LinkedHashMap<>();

    private static final class Input {
        private final String name;
        private final Unbounded.Enumerator enumerator;
        private final @Nullable EventTime eventTime;
        private long latest;
        private long lastBatch;

        /** For how long it has had nothing when it was asked. While a stream drains, or has no room for a round, nobody asks. */
        private long quietMillis;

        /** The last round that had a batch of it. */
        private long lastRound = -1;

        Input(String name, Unbounded.Enumerator enumerator, @Nullable EventTime eventTime, long latest, long now) {
            this.name = name;
            this.enumerator = enumerator;
            this.eventTime = eventTime;
            this.latest = latest;
            this.lastBatch = now;
        }

        long watermark() {
            return Math.max(-EventTime.END, latest - requireNonNull(eventTime).maxDelay());
        }

        /** Rows that have been handed out hold the watermark back until their times are known. */
        boolean isActive(long roundsDone) {
            return lastRound >= roundsDone
                    || (!enumerator.hasEnded()
                            && quietMillis < requireNonNull(eventTime).idleMillis());
        }
    }

    /** Takes the positions to go on from. */
    StreamInputs(
            Program program,
            Map<String, Checkpoint.Input> saved,
            BiFunction<Unbounded, @Nullable JsonNode, Unbounded.Enumerator> open,
            long now) {
        Map<String, Integer> alike = new HashMap<>();
        for (Operator operator : program.operators()) {
            if (operator.body() instanceof Body.Read read && read.source() instanceof Unbounded source) {
                String name = source.identity() + " " + alike.merge(source.identity(), 1, Integer::sum);
                Checkpoint.Input from = saved.get(name);
                Input input = new Input(
                        name,
                        DataflowException.inStep(
                                operator.step(), () -> open.apply(source, from == null ? null : from.position())),
                        read.eventTime(),
                        from == null ? -EventTime.END : from.latest(),
                        now);
                inputs.put(operator.step(), input);
            }
        }
    }

    /** The input for a round, by step. */
    Map<String, Source> next(long round, long now, long maxBytes) {
        Map<String, Source> batches = new TreeMap<>();
        inputs.forEach((step, input) -> {
            DataflowException.inStep(step, () -> input.enumerator.next(now, maxBytes))
                    .ifPresent(batch -> {
                        batches.put(step, batch);
                        input.lastRound = round;
                        input.lastBatch = now;
                    });
            input.quietMillis = now - input.lastBatch;
        });
        return batches;
    }

    /** Takes what a task has read, and gives the number of rows. */
    long heard(Map<String, Segment.Read> read) {
        read.forEach((step, rows) -> {
            Input input = requireNonNull(inputs.get(step));
            input.latest = Math.max(input.latest, rows.latest());
        });
        return read.values().stream().mapToLong(Segment.Read::rows).sum();
    }

    /**
     * The least watermark of the active sources among some operators. If none is active, none holds another back.
     *
     * @param roundsDone how many rounds all tasks have made their segments of
     */
    long watermark(Collection<Operator> sources, long roundsDone) {
        List<Input> timed = sources.stream()
                .flatMap(source -> Stream.ofNullable(inputs.get(source.step())))
                .filter(input -> input.eventTime != null)
                .toList();
        return timed.stream()
                .filter(input -> input.isActive(roundsDone))
                .mapToLong(Input::watermark)
                .min()
                .orElseGet(
                        () -> timed.stream().mapToLong(Input::watermark).max().orElse(-EventTime.END));
    }

    boolean haveEnded() {
        return inputs.values().stream().allMatch(input -> input.enumerator.hasEnded());
    }

    /** The positions now, to be saved with the event times that are known when it is asked. */
    Supplier<Map<String, Checkpoint.Input>> mark() {
        Map<Input, JsonNode> positions =
                inputs.values().stream().collect(toMap(input -> input, input -> input.enumerator.position()));
        return () -> inputs.values().stream()
                .collect(toMap(
                        input -> input.name,
                        input -> new Checkpoint.Input(requireNonNull(positions.get(input)), input.latest)));
    }
}
