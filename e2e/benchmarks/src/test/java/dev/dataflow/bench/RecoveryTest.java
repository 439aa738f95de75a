package dev.dataflow.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RecoveryTest {
    @Test
    void outputResumesWithTheFirstRowsAfterTheKill() {
        assertThat(Recovery.resumption(100, visibleAt(105, 105, 106, 107))).isEqualTo(105);
    }

    @Test
    void aLastCheckpointOfTheKilledContainerIsNoRecovery() {
        assertThat(Recovery.resumption(100, visibleAt(101, 107, 107, 108))).isEqualTo(107);
    }

    private static List<Traffic.Delivery> visibleAt(long... times) {
        return LongStream.of(times)
                .mapToObj(time -> new Traffic.Delivery(0, time))
                .toList();
    }
}
