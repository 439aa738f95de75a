package dev.dataflow.runner.stream;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.ResultKeys;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.EventTime;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.segment.Segment;
import dev.dataflow.runner.source.GeneratedSource;
import dev.dataflow.runner.source.PacedSource;
import dev.dataflow.runner.source.Source;
import dev.dataflow.runner.source.Unbounded;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StreamInputsTest {
    private static final long IDLE_MILLIS = 1000;
    private static final List<Operator> SOURCES = List.of(source(0, "ahead"), source(1, "behind"));

    private final Set<String> withInput = new HashSet<>(Set.of("ahead", "behind"));
    private final Deque<String> unopened = new ArrayDeque<>(List.of("ahead", "behind"));
    private final StreamInputs inputs = new StreamInputs(
            new Program("", "UTC", "", SOURCES, new ResultKeys(Map.of(), Map.of()), null),
            Map.of(),
            (source, position) -> enumerator(unopened.remove()),
            0);

    private static Operator source(int id, String step) {
        Body body = new Body.Read(new PacedSource(1, 100), List.of(), new EventTime("", 0, IDLE_MILLIS));
        return new Operator(id, step, Outline.Kind.SOURCE, List.of(), "", null, 0, body);
    }

    private Unbounded.Enumerator enumerator(String step) {
        return new Unbounded.Enumerator() {
            @Override
            public Optional<Source> next(long now, long maxBytes) {
                return withInput.contains(step) ? Optional.of(new GeneratedSource(1)) : Optional.empty();
            }

            @Override
            public JsonNode position() {
                return JsonNodeFactory.instance.nullNode();
            }
        };
    }

    @Test
    void aSourceIsIdleOnlyWhenItHasBeenAskedInVainForItsTimeout() {
        inputs.next(0, 0, 1);
        inputs.heard(Map.of("ahead", new Segment.Read(1, 90), "behind", new Segment.Read(1, 10)), 0);
        assertThat(inputs.watermark(SOURCES, 1)).isEqualTo(10);

        withInput.remove("behind");
        inputs.next(1, IDLE_MILLIS - 1, 1);
        assertThat(inputs.watermark(SOURCES, 2)).isEqualTo(10);

        inputs.next(2, IDLE_MILLIS, 1);
        assertThat(inputs.watermark(SOURCES, 3)).isEqualTo(90);
    }
}
