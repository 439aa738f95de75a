package dev.dataflow.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.core.Specs;
import dev.dataflow.model.failure.FailureCode;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Speculation, and the choice of nodes. */
class PlacementTest extends SchedulerRig {
    private void leaveAStraggler() {
        job = job("'parallelism': 3, 'speculation': true", 100);
        planned();
        nodes.put("r1-s1-2-a1", "slow");
        end("r1-s1-0", DONE);
        end("r1-s1-1", DONE);
        assertThat(decide()).isEmpty();
        now = now.plusSeconds(60);
        assertThat(decide()).containsExactly("r1-s1-2-a1s");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStragglerGetsATwinOnAnotherNodeAndTheFirstToEndWins(boolean twinWins) {
        leaveAStraggler();
        assertThat(launched.get("r1-s1-2-a1s").node()).isEqualTo(new Decision.NodeHint("slow", false));

        pods.replaceAll((pod, state) -> pod.speculative() == twinWins ? new Observation.Ended(DONE, true) : state);
        decide();

        assertThat(podNames()).containsExactly("r1-s2-0-a1", "r1-s2-1-a1", "r1-s2-2-a1");
        assertThat(status().stages().get(0).rowsOut()).isEqualTo(30);
    }

    @Test
    void aTwinThatFailsCostsNothingAndIsNotStartedAgain() {
        leaveAStraggler();

        assertThat(after("r1-s1-2-a1s", failure(FailureCode.OUT_OF_MEMORY))).isEmpty();
        assertThat(status().stages().get(0).failedAttempts()).isZero();
    }

    @Test
    void aNodeThatWroteMostIsPreferredByNoMoreTasksThanItRan() {
        planned();
        nodes.putAll(Map.of("r1-s1-0-a1", "a", "r1-s1-1-a1", "b", "r1-s1-2-a1", "b"));

        assertThat(after("r1-s1", DONE))
                .map(name -> launched.get(name).node())
                .containsExactly(new Decision.NodeHint("b", true), new Decision.NodeHint("b", true), null);
    }

    @Test
    void aForwardConsumerPrefersItsProducersNode() {
        job = job("'parallelism': 2, 'chaining': false", 100);
        decide();
        after(
                "r1-plan",
                planned(new Specs.Nodes().source("a", 1).sink("out", "a").outline()));
        nodes.putAll(Map.of("r1-s1-0-a1", "a", "r1-s1-1-a1", "b"));

        assertThat(after("r1-s1", DONE))
                .map(name -> launched.get(name).node().name())
                .containsExactly("a", "b");
    }
}
