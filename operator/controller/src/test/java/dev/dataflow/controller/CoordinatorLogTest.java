package dev.dataflow.controller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.report.Heartbeat;
import dev.dataflow.model.report.StreamProgress;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.LogWatch;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CoordinatorLogTest {
    private final List<String> lines = new ArrayList<>();
    private final List<Reading> readings = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private boolean readable = true;
    private boolean following = true;
    private final CoordinatorLog log = new CoordinatorLog(this::open, Runnable::run, () -> now);

    private record Reading(OutputStream out, CompletableFuture<Throwable> end) implements LogWatch {
        void send(String line) {
            new PrintStream(out, true, UTF_8).println(line);
        }

        @Override
        public InputStream getOutput() {
            return InputStream.nullInputStream();
        }

        @Override
        public CompletionStage<Throwable> onClose() {
            return end;
        }

        @Override
        public void close() {
            end.complete(null);
        }
    }

    private LogWatch open(OutputStream out) {
        if (!readable) {
            throw new KubernetesClientException("no route to the node");
        }
        Reading reading = new Reading(out, new CompletableFuture<>());
        readings.add(reading);
        lines.forEach(reading::send);
        return reading;
    }

    private static String heartbeat(long number) {
        return new Heartbeat(number, new StreamProgress(number, 0, 0, null, StreamProgress.Counts.NONE, Map.of()))
                .line();
    }

    private void print(String line) {
        lines.add(line);
        readings.stream()
                .filter(reading -> following && !reading.end().isDone())
                .forEach(reading -> reading.send(line));
    }

    /** Says after how many seconds it was found frozen, if it was. */
    private OptionalInt pass(int seconds, boolean beating) {
        for (int second = 0; second < seconds; second++) {
            if (beating && second % Heartbeat.PERIOD.toSeconds() == 0) {
                print(heartbeat(lines.size() + 1));
            }
            if (log.isFrozen()) {
                return OptionalInt.of(second);
            }
            log.keepOpen();
            now = now.plusSeconds(1);
        }
        return OptionalInt.empty();
    }

    @Test
    void theNewestWholeHeartbeatCountsAmongWhateverElseIsPrinted() {
        log.keepOpen();
        List.of(
                        heartbeat(2),
                        "noise",
                        heartbeat(1),
                        heartbeat(3).substring(0, 40),
                        heartbeat(4).replace("{", "{" + " ".repeat(1 << 20)))
                .forEach(this::print);

        assertThat(log.progress().checkpoint()).isEqualTo(2);
    }

    @Test
    void aLogThatFlowsIsOpenedOnce() {
        assertThat(pass(300, true)).isEmpty();
        assertThat(readings).hasSize(1);
    }

    @Test
    void aCoordinatorIsFrozenAfterThirtySecondsWithoutAHeartbeat() {
        pass(1, true);

        assertThat(pass(300, false)).hasValue(29);
    }

    @Test
    void aConnectionThatFallsSilentIsReplacedAndProvesNothing() {
        pass(1, true);
        following = false;

        assertThat(pass(300, true)).isEmpty();
        assertThat(log.progress().checkpoint()).isGreaterThan(55);
        assertThat(readings).filteredOn(reading -> !reading.end().isDone()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLogThatCannotBeReadProvesNothingUntilItCan(boolean beating) {
        pass(1, true);
        following = false;
        readable = false;
        assertThat(pass(300, beating)).isEmpty();

        readable = true;
        assertThat(pass(10, beating).isPresent()).isEqualTo(!beating);
    }

    @Test
    void aLogThatEndsIsOpenedAgainUntilItIsClosed() {
        pass(1, true);
        readings.get(0).close();
        pass(3, true);
        assertThat(readings).hasSize(2);

        log.close();
        pass(60, true);
        assertThat(readings).hasSize(2).allMatch(reading -> reading.end().isDone());
    }
}
