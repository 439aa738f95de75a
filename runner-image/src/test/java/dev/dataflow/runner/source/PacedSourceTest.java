package dev.dataflow.runner.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PacedSourceTest {
    @RegisterExtension
    final Inputs inputs = new Inputs();

    private Unbounded.Enumerator open(PacedSource source, @Nullable JsonNode position) {
        return ((Unbounded) Json.read(Json.write(source), Source.class)).open(inputs.database(), position);
    }

    private static List<Source> batches(Unbounded.Enumerator enumerator, long from, long to) {
        return LongStream.iterate(from, now -> now <= to, now -> now + 10)
                .mapToObj(now -> enumerator.next(now, 1 << 20))
                .flatMap(Optional::stream)
                .toList();
    }

    @Test
    void givesEachNumberOnceAtItsRateAndEnds() {
        Unbounded.Enumerator enumerator = open(new PacedSource(25, 30), null);
        List<Source> batches = new ArrayList<>(batches(enumerator, 0, 1000));
        assertThat(batches).hasSize(10);
        assertThat(enumerator.position().asLong()).isEqualTo(25);
        assertThat(enumerator.hasEnded()).isFalse();
        batches.addAll(batches(enumerator, 1010, 5000));
        assertThat(batches.stream().flatMap(batch -> inputs.rows(batch, 2).stream()))
                .containsExactlyElementsOf(
                        IntStream.range(0, 30).mapToObj(Integer::toString).toList());
        assertThat(enumerator.hasEnded()).isTrue();
    }

    @Test
    void aRestartMakesUpForNoDowntime() {
        PacedSource source = new PacedSource(1000, Long.MAX_VALUE);
        Unbounded.Enumerator first = open(source, null);
        batches(first, 0, 500);
        assertThat(batches(open(source, first.position()), 9_000_000, 9_000_100))
                .containsExactly(new GeneratedSource(500, 100));
    }
}
