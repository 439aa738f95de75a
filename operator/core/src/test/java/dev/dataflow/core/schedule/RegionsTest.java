package dev.dataflow.core.schedule;

import static dev.dataflow.core.Specs.spec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.core.Specs;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.status.Phase;
import dev.dataflow.model.status.StageStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bounded jobs in pipelined regions, with two tasks in each stage. */
class RegionsTest extends SchedulerRig {
    private static final String FIELDS = "'execution': 'Pipelined', 'parallelism': 2, 'chaining': false";
    private static final Observation.Obstacle FULL =
            new Observation.Obstacle("Unschedulable", "no node has room", true);

    private static Specs.Nodes line(String intoB, String intoOut) {
        return new Specs.Nodes().source("a", 1).node("b", "a " + intoB).sink("out", "b " + intoOut);
    }

    /** Stages 1 and 2 are one region, which stage 3 waits for. */
    private List<String> startHashed(int maxRunningPods) {
        return start(spec(FIELDS, STEPS), maxRunningPods, line("HASH k", "RANGE k"));
    }

    /** The three stages are two regions. */
    private List<String> startForward(int maxRunningPods) {
        return start(spec(FIELDS, STEPS), maxRunningPods, line("FORWARD", "FORWARD"));
    }

    private List<String> pass(Duration duration) {
        now = now.plus(duration);
        return decide();
    }

    @Test
    void aRegionStartsWholeAndItsReadersWaitForAllOfIt() {
        assertThat(startHashed(4)).containsExactly("r1-s1-0-a1", "r1-s1-1-a1", "r1-s2-0-a1", "r1-s2-1-a1");
        assertThat(compute("r1-s1-0-a1").region())
                .isEqualTo(new Assignment.Region(
                        4, Map.of(1, ledger.stages().get(2).output()), null));
        assertThat(compute("r1-s2-1-a1").region())
                .isEqualTo(new Assignment.Region(
                        1, Map.of(1, ledger.stages().get(1).output()), null));

        assertThat(after("r1-s2", DONE)).isEmpty();
        assertThat(after("r1-s1", DONE)).containsExactly("r1-s3-0-a1", "r1-s3-1-a1");
        assertThat(compute("r1-s3-0-a1").region()).isNull();
        assertThat(after("r1-s3", DONE)).containsExactly("r1-finish-a1");
        assertThat(status().execution()).isEqualTo(JobSpec.ExecutionMode.PIPELINED);
    }

    @Test
    void aRegionWaitsUntilThereIsRoomForAllOfIt() {
        assertThat(startForward(5)).containsExactly("r1-s1-0-a1", "r1-s2-0-a1", "r1-s3-0-a1");
        assertThat(after("r1-s1", DONE)).containsExactly("r1-s1-1-a1", "r1-s2-1-a1", "r1-s3-1-a1");
    }

    @Test
    void aRegionThatCanNeverFitFailsAtOnceAndAnyEditTriesAgain() {
        assertThat(startHashed(3)).isEmpty();
        assertThat(status().reason() + ": " + status().message())
                .startsWith("RegionDoesNotFit: stages 1, 2 must run 4 tasks at once, but maxRunningPods is 3");

        assertThat(Runs.afterEdit(ledger, status(), 1, now)).isEqualTo(ledger);
        assertThat(Runs.current(
                                Runs.afterEdit(ledger, status(), 2, now),
                                ledger.run().request(),
                                Site.LOCAL,
                                now)
                        .run()
                        .number())
                .isEqualTo(2);
    }

    @Test
    void aRegionBeyondTheUsualRoomRunsAloneWhereThatIsAllowed() {
        startForward(100);
        pods.clear();
        job = new Job("test", job.spec(), new Job.Capacity(2, 3, ""), job.results(), false);

        assertThat(decide()).containsExactly("r1-s1-0-a1", "r1-s2-0-a1", "r1-s3-0-a1");
        assertThat(after("r1-s1", DONE)).isEmpty();
    }

    @Test
    void aFailureRestartsItsOwnRegionOnlyAndEachRowIsCountedOnce() {
        startForward(6);
        after("r1-s1-1", DONE);

        assertThat(after("r1-s2-1", failure(FailureCode.RUNNER_CRASHED)))
                .containsExactly("r1-s1-1-g1-a1", "r1-s2-1-g1-a2", "r1-s3-1-g1-a1");
        assertThat(podNames())
                .contains("r1-s1-0-a1", "r1-s2-0-a1", "r1-s3-0-a1")
                .doesNotContain("r1-s3-1-a1");
        assertThat(compute("r1-s2-1-g1-a2").region().links().values())
                .map(peer -> peer.generation(1))
                .containsExactly(1, 1);
        after("r1-s", DONE);
        assertThat(status().stages())
                .map(stage -> stage.rowsOut() + " " + stage.failedAttempts())
                .containsExactly("20 0", "20 1", "20 0");
        assertThat(status().reason()).isNull();
    }

    @Test
    void aTaskKeepsItsMemoryAndItsSpentBudgetThoughItSucceedsBetweenRestarts() {
        startHashed(4);
        after("r1-s1-0", failure(FailureCode.OUT_OF_MEMORY));
        after("r1-s1-0", DONE);
        after("r1-s2-0", failure(FailureCode.RUNNER_CRASHED));

        assertThat(launched.get("r1-s1-0-g2-a2").doublings()).isEqualTo(1);
        assertThat(launched.get("r1-s1-1-g2-a1").doublings()).isZero();
        assertThat(status().stages().get(0).rowsOut()).isZero();
        IntStream.range(0, 3).forEach(again -> after("r1-s1-0", failure(FailureCode.RUNNER_CRASHED)));
        assertThat(status().phase()).isEqualTo(Phase.FAILED);
    }

    @ParameterizedTest
    @EnumSource(names = {"POD_LOST", "RUNNER_CRASHED"})
    void aUsersMistakeWinsOverWhatItsPeersReport(FailureCode ofPeers) {
        startHashed(4);
        end("r1-s1", failure(ofPeers));
        after("r1-s2-1", failure(FailureCode.BAD_DATA));

        assertThat(status().phase() + " " + status().reason()).isEqualTo("Failed BadData");
    }

    @Test
    void aPodThatWasNeverSeenIsAskedForAgainButOneThatHasRunRestartsItsRegion() {
        startHashed(4);
        pods.keySet().removeIf(pod -> pod.name().equals("r1-s2-1-a1"));
        assertThat(decide()).containsExactly("r1-s2-1-a1");
        decide();

        pods.keySet().removeIf(pod -> pod.name().equals("r1-s2-1-a1"));
        decide();
        assertThat(pass(Duration.ofSeconds(1)))
                .containsExactly("r1-s1-0-g1-a1", "r1-s1-1-g1-a1", "r1-s2-0-g1-a1", "r1-s2-1-g1-a2");
    }

    @Test
    void lostOutputIsRecomputedByItsWholeRegionHoweverOftenThatHasRestarted() {
        startHashed(4);
        IntStream.range(0, 14).forEach(loss -> after("r1-s1-" + loss % 2, failure(FailureCode.POD_LOST)));
        after("r1-s", DONE);
        after("r1-s3-0", DONE);

        assertThat(after("r1-s3-1", lost(2, 0)))
                .containsExactly("r1-s1-0-g15-a1", "r1-s1-1-g15-a1", "r1-s2-0-g15-a1", "r1-s2-1-g15-a1");
        assertThat(after("r1-s", DONE)).containsExactly("r1-s3-0-g1-a1", "r1-s3-1-g1-a1");
    }

    @Test
    void aSuspensionKeepsFinishedRegionsAndRestartsTheOthersAtNoCost() {
        startForward(6);
        List.of("r1-s1", "r1-s2-0", "r1-s3-0").forEach(pod -> end(pod, DONE));
        Job running = job;
        job = job.suspended();
        decide();
        assertThat(decide()).isEmpty();
        assertThat(pods).isEmpty();

        job = running;
        assertThat(decide()).containsExactly("r1-s1-1-g1-a1", "r1-s2-1-g1-a1", "r1-s3-1-g1-a1");
        assertThat(status().stages()).extracting(StageStatus::failedAttempts).containsOnly(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRegionWithOnlySomeOfItsRoomReleasesItAndTriesAgainEverLater(boolean byQuota) {
        startHashed(4);
        List<Long> delays = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            set("r1-s2-1", byQuota ? new Observation.Refused(FULL) : new Observation.Waiting(FULL, false));
            pass(Duration.ofSeconds(9));
            assertThat(pods).hasSize(4);
            set("r1-s2-1", byQuota ? new Observation.Refused(FULL) : new Observation.Waiting(FULL, false));
            pass(Duration.ofSeconds(byQuota ? 21 : 11));
            pods.values().removeIf(Observation.Refused.class::isInstance);
            assertThat(pods).isEmpty();
            assertThat(status().reason() + status().message())
                    .startsWith("RegionDoesNotFit")
                    .endsWith("no node has room");
            delays.add(Stream.generate(() -> pass(Duration.ofMillis(100)))
                    .takeWhile(List::isEmpty)
                    .count());
        }

        assertThat(delays).isSorted().doesNotHaveDuplicates();
        decide();
        assertThat(status().reason()).isNull();
        assertThat(status().stages()).extracting(StageStatus::failedAttempts).containsOnly(0);
    }

    @Test
    void podsThatHoldNoRoomKeepTheirPlaceInAQueue() {
        startHashed(4);
        set("r1-s", new Observation.Waiting(FULL, false));
        pass(Duration.ofHours(1));
        assertThat(podNames()).hasSize(4).noneMatch(name -> name.contains("-g"));
    }

    @Test
    void aQueueGetsMinutesToAdmitTheRestOfARegion() {
        startHashed(4);
        set("r1-s2", new Observation.Waiting(new Observation.Obstacle("SchedulingGated", "", true), false));

        pass(Duration.ofMinutes(4));
        assertThat(pods).hasSize(4);
        pass(Duration.ofMinutes(6));
        assertThat(pods).isEmpty();
    }

    @Test
    void noHeadStartOrSpeculationInvolvesARegion() {
        start(spec(FIELDS + ", 'speculation': true", STEPS), 100, line("RANGE k", "HASH k"));
        job = new Job("test", job.spec(), job.capacity(), job.results(), true);
        assertThat(decide()).isEmpty();
        end("r1-s1", DONE);
        assertThat(decide()).hasSize(4);
        assertThat(decide()).isEmpty();

        assertThat(after("r1-s2-0", DONE)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"out, r2-s3-0-a1", "b, r2-s1-0-a1"})
    void aRegionIsReusedWholeOrNotAtAll(String editedStep, String firstPod) {
        startHashed(4);
        after("r1-s", DONE);
        after("r1-s3", failure(FailureCode.BAD_DATA));
        ledger = Runs.current(ledger, Request.of(job.spec(), "again"), Site.LOCAL, now);
        decide();

        assertThat(after("r2-plan", planned(line("HASH k", "RANGE k").outline(), editedStep)))
                .startsWith(firstPod);
    }
}
