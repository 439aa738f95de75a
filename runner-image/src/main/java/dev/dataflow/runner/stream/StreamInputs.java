package dev.dataflow.runner.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stream's unbounded sources, as its coordinator reads them, and the watermarks that they give. */
final class StreamInputs {
    /** By step. */
    private final Map<String, Input> inputs = new LinkedHashMap<>();

    private final Map<String, Checkpoint.Input> saved;

    private static final class Input {
        private final String name;
        private final Unbounded source;
        private final Unbounded.Enumerator enumerator;
        private final @Nullable EventTime eventTime;

        /** The highest event time of each round, by its time, until no row from before that is still to be handed out. */
        private final NavigableMap<Long, Long> unsettled = new TreeMap<>();

        private long settled;
        private long latest;
        private long lastBatch;

        /** For how long it has had nothing when it was asked. While a stream drains, or has no room for a round, nobody asks. */
        private long quietMillis;

        /** The last round that had a batch of it. */
        private long lastRound = -1;

        Input(
                String name,
                Operator operator,
                Unbounded.Enumerator enumerator,
                Checkpoint.@Nullable Input from,
                long now) {
            this.name = name;
            this.source = sourceOf(operator);
            this.enumerator = enumerator;
            this.eventTime = ((Body.Read) operator.body()).eventTime();
            this.latest = from == null ? -EventTime.END : from.latest();
            this.settled = from == null ? -EventTime.END : from.settled();
            this.lastBatch = now;
        }

        void settle() {
            Map<Long, Long> known = unsettled.headMap(enumerator.stalledSince());
            settled = known.values().stream().reduce(settled, Math::max);
            known.clear();
        }

        long watermark() {
            return Math.max(-EventTime.END, settled - requireNonNull(eventTime).maxDelay());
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
        this.saved = saved;
        byName(program).forEach((name, operator) -> {
            Checkpoint.Input from = saved.get(name);
            Unbounded source = sourceOf(operator);
            Unbounded.Enumerator enumerator = DataflowException.inStep(
                    operator.step(), () -> open.apply(source, from == null ? null : from.position()));
            inputs.put(operator.step(), new Input(name, operator, enumerator, from, now));
        });
    }

    /** The operators that read unbounded sources, by the names that those have in a checkpoint. */
    static Map<String, Operator> byName(Program program) {
        Map<String, List<Operator>> alike = program.operators().stream()
                .filter(operator -> operator.body() instanceof Body.Read read && read.source() instanceof Unbounded)
                .collect(
                        groupingBy(operator -> sourceOf(operator).identity(), LinkedHashMap::new, Collectors.toList()));
        Map<String, Operator> named = new LinkedHashMap<>();
        alike.forEach((identity, readers) -> readers.forEach(
                operator -> named.put(readers.size() == 1 ? identity : identity + " by " + operator.step(), operator)));
        return named;
    }

    static Unbounded sourceOf(Operator operator) {
        return (Unbounded) ((Body.Read) operator.body()).source();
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
            if (round == 0) {
                input.unsettled.put(now, input.latest);
            }
            // A file that is being finished in this round is done with before any time that the round closes.
            input.settle();
        });
        return batches;
    }

    /** Takes what a task has read in the round of a time, and gives the number of rows. */
    long heard(Map<String, Segment.Read> read, long time) {
        read.forEach((step, rows) -> {
            Input input = requireNonNull(inputs.get(step));
            input.latest = Math.max(input.latest, rows.latest());
            input.unsettled.merge(time, rows.latest(), Math::max);
            input.settle();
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
        return () -> {
            Map<String, Checkpoint.Input> all = new TreeMap<>(saved);
            positions.forEach((input, position) -> all.put(
                    input.name,
                    new Checkpoint.Input(
                            input.source.place(), input.source.schema(), position, input.latest, input.settled)));
            return all;
        };
    }
}
