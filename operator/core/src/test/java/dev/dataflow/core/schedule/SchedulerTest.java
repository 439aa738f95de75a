package dev.dataflow.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.core.Specs;
import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.ResultKeys;
import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.report.Result;
import dev.dataflow.model.status.JobStatus;
import dev.dataflow.model.status.Phase;
import dev.dataflow.model.status.StageStatus;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SchedulerTest extends SchedulerRig {
    @Test
    void aRunGoesFromItsPlanThroughItsStagesToItsFinish() {
        assertThat(decide()).containsExactly("r1-plan-a1");
        assertThat(status().phase()).isEqualTo(Phase.PLANNING);
        assertThat(after("r1-plan", planned(outline(1)))).containsExactly("r1-s1-0-a1", "r1-s1-1-a1", "r1-s1-2-a1");
        assertThat(after("r1-s1-0", DONE)).isEmpty();
        assertThat(status().progress().tasks()).isEqualTo("1/9");
        assertThat(after("r1-s1", DONE)).containsExactly("r1-s2-0-a1", "r1-s2-1-a1", "r1-s2-2-a1");
        after("r1-s2", DONE);
        assertThat(after("r1-s3", DONE)).containsExactly("r1-finish-a1");
        assertThat(after("r1-finish", new Report.Published(0, 0, 0, List.of()))).isEmpty();

        assertThat(pods).isEmpty();
        assertThat(status().phase()).isEqualTo(Phase.SUCCEEDED);
        assertThat(status().stages()).extracting(StageStatus::rowsOut).containsExactly(30L, 30L, 30L);
        assertThat(status().conditions()).extracting(JobStatus.Condition::type).containsExactly("Complete", "Ready");
    }

    @Test
    void aSmallJobEndsInItsPlanTask() {
        job = job("", 100);
        decide();

        assertThat(((Assignment.Plan) work.get("r1-plan-a1")).runIfSmall()).isTrue();
        assertThat(after("r1-plan", new Report.Published(5, 6, 0, List.of()))).isEmpty();
        assertThat(status().phase()).isEqualTo(Phase.SUCCEEDED);
        assertThat(status().progress().tasks()).isEqualTo("1/1");
    }

    @Test
    void noMorePodsRunThanAllowed() {
        job = job("'parallelism': 3", 2);

        assertThat(planned()).hasSize(2);
        assertThat(after("r1-s1-1", DONE)).containsExactly("r1-s1-2-a1");
    }

    @Test
    void aPodThatIsNotSeenIsStartedAgainUnderItsName() {
        planned();
        pods.keySet().removeIf(pod -> pod.name().equals("r1-s1-1-a1"));

        assertThat(decide()).containsExactly("r1-s1-1-a1");
    }

    @Test
    void aResultIsInTheLedgerOfTheDecisionThatRemovesItsPod() {
        planned();
        end("r1-s1-0", DONE);
        Decision decision = Scheduler.decide(job, ledger, observations(), now);

        assertThat(decision.removals()).extracting(Execution::name).containsExactly("r1-s1-0-a1");
        assertThat(decision.ledger().stages().get(1).done().contains(0)).isTrue();
        // Seen again from a stale cache, it counts no second time.
        assertThat(Scheduler.decide(job, decision.ledger(), observations(), now).ledger())
                .isEqualTo(decision.ledger());
    }

    @Test
    void aStageWithoutASetParallelismTakesItsCountFromItsParentsBytes() {
        job = job("", 100);
        decide();

        assertThat(after("r1-plan", planned(outline(8 * Outline.BYTES_PER_TASK))))
                .hasSize(8);
        assertThat(after("r1-s1", new Report.Committed(1, Outline.BYTES_PER_TASK / 16)))
                .hasSize(2);
        assertThat(((Assignment.Compute) work.get("r1-s2-0-a1")).inputs().get(0).buckets())
                .isEqualTo(8);
    }

    @Test
    void wrongDataIsNeverRetriedAndStopsTheOtherPods() {
        planned();

        assertThat(after("r1-s1-0", failure(FailureCode.BAD_DATA))).isEmpty();
        assertThat(pods.keySet()).extracting(Execution::name).containsExactly("r1-s1-0-a1");
        assertThat(status().reason()).isEqualTo("BadData");
        assertThat(status().conditions()).extracting(JobStatus.Condition::type).contains("Failed", "Stalled");
    }

    @ParameterizedTest
    @CsvSource({"RUNNER_CRASHED, 4", "OUT_OF_MEMORY, 4", "POD_LOST, 12"})
    void aFailureIsRetriedOnItsClassesBudget(FailureCode code, int attempts) {
        planned();
        for (int attempt = 2; attempt <= attempts; attempt++) {
            assertThat(after("r1-s1-0", failure(code))).containsExactly("r1-s1-0-a" + attempt);
        }

        assertThat(after("r1-s1-0", failure(code))).isEmpty();
        assertThat(status().message()).isEqualTo("it broke (task 0 of stage 1, attempt " + attempts + ")");
        assertThat(pods).hasSize(3);
    }

    @Test
    void aRetryWaits() {
        planned();
        end("r1-s1-0", failure(FailureCode.POD_LOST));
        Decision decision = Scheduler.decide(job, ledger, observations(), now);

        assertThat(decision.launches()).isEmpty();
        assertThat(decision.wakeAt()).isAfter(now);
    }

    @Test
    void lostOutputRaisesTheGenerationOfItsTaskAndOfEverythingDownstream() {
        job = job("'parallelism': 3, 'retry': {'maxAttempts': 1}", 100);
        planned();
        after("r1-s1", DONE);
        after("r1-s2-0", DONE);

        assertThat(after("r1-s2-1", lost(1, 2))).containsExactly("r1-s1-2-g1-a1");
        assertThat(after("r1-s1-2", DONE)).containsExactly("r1-s2-0-g1-a1", "r1-s2-1-g1-a1", "r1-s2-2-g1-a1");
        assertThat(((Assignment.Compute) work.get("r1-s2-0-g1-a1"))
                        .inputs()
                        .get(0)
                        .producer())
                .isEqualTo(new StageOutput(1, ledger.stages().get(1).output().key(), 1, 3, 0, Map.of(2, 1), false));
        assertThat(status().stages().get(0).rowsOut()).isEqualTo(30);
    }

    @Test
    void outputThatIsLostAgainAndAgainFailsTheJob() {
        planned();
        for (int round = 0; round < 50 && !ledger.atRest(); round++) {
            after("r1-s1", DONE);
            after("r1-s2", lost(1, 0));
        }

        assertThat(status().reason()).isEqualTo("ExchangeLost");
    }

    @Test
    void consumersStartOnceAllTheirProducersRunAndTheirReportsWaitForThem() {
        startWithHeadStarts();
        end("r1-finish", new Report.Published(0, 0, 0, List.of()));
        end("r1-s3", DONE);
        end("r1-s2", DONE);

        assertThat(((Assignment.Compute) work.get("r1-s2-0-a1"))
                        .inputs()
                        .get(0)
                        .producer()
                        .awaited())
                .isTrue();
        assertThat(decide()).isEmpty();
        assertThat(status().phase()).isEqualTo(Phase.RUNNING);
        end("r1-s1", DONE);
        assertThat(decide()).isEmpty();
        assertThat(status().phase()).isEqualTo(Phase.SUCCEEDED);
        assertThat(status().progress().tasks()).isEqualTo("9/9");
    }

    @Test
    void waitingPodsGiveWayToAProducersRetryAtNoCostToTheirBudget() {
        startWithHeadStarts();
        end("r1-s1-0", failure(FailureCode.POD_LOST));
        decide();

        assertThat(pods.keySet()).extracting(Execution::name).allMatch(name -> name.startsWith("r1-s1"));
        assertThat(after("r1-s1", DONE)).containsExactly("r1-s1-0-a2");
        end("r1-s1", DONE);
        assertThat(decide()).containsExactly("r1-s2-0-g1-a1", "r1-s2-1-g1-a1", "r1-s2-2-g1-a1");
        assertThat(status().stages()).extracting(StageStatus::failedAttempts).containsExactly(1, 0, 0);
    }

    @Test
    void waitingPodsGiveWayWhenTheirProducersTakeLong() {
        startWithHeadStarts();
        now = now.plus(Assignment.HEAD_START);

        assertThat(decide()).isEmpty();
        assertThat(pods.keySet()).extracting(Execution::name).containsExactly("r1-s1-0-a1", "r1-s1-1-a1", "r1-s1-2-a1");
    }

    static Stream<Report> forgedReports() {
        return Stream.of(
                DONE,
                new Report.Planned(null, null),
                new Report.Planned(outline(1), null),
                new Report.Planned(outline(1), new ResultKeys(Map.of(), Map.of())),
                planned(new Outline(List.of())),
                planned(new Specs.Nodes().source("a", 1).sink("not-a-step", "a").outline()),
                planned(new Specs.Nodes().source("a", 1).sink("out", "out").outline()),
                new Report.Published(0, 0, 0, null),
                new Report.Published(0, 0, 0, List.of(new Result("out", null, null, null))),
                new Report.Published(
                        0, 0, 0, List.of(new Result("out", List.of("x"), List.of(List.of("x".repeat(100_000))), null))),
                new Report.Failed(null),
                failure(FailureCode.RUN_ABORTED),
                lost(7, 7));
    }

    @ParameterizedTest
    @MethodSource("forgedReports")
    void aReportThatDoesNotFitIsAFailedAttempt(Report report) {
        decide();

        assertThat(after("r1-plan", report)).containsExactly("r1-plan-a2");
    }

    @Test
    void neitherLedgerNorStatusGrowsMuchWithTheTasks() {
        job = job("'parallelism': 10000", 10_000);
        planned();
        after("r1-s1", DONE);

        assertThat(Json.write(ledger)).hasSizeLessThan(5000);
        assertThat(Json.write(status())).hasSizeLessThan(2000);
    }
}
