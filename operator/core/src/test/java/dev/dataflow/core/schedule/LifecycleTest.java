package dev.dataflow.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.status.Phase;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest extends SchedulerRig {
    private static final Observation.Obstacle NO_IMAGE =
            new Observation.Obstacle("ErrImagePull", "no such image", false);
    private static final Observation.Obstacle GATED = new Observation.Obstacle("SchedulingGated", "gated", true);

    @Test
    void aSuspensionEndsThePodsAtNoCostAndKeepsFinishedTasks() {
        planned();
        after("r1-s1-0", DONE);
        job = job("'parallelism': 3, 'suspend': true", 100);

        assertThat(decide()).isEmpty();
        assertThat(pods).isEmpty();
        assertThat(status().phase()).isEqualTo(Phase.SUSPENDED);

        job = job("'parallelism': 3", 100);
        assertThat(decide()).containsExactly("r1-s1-1-a2", "r1-s1-2-a2");
        assertThat(status().stages().get(0).failedAttempts()).isZero();
    }

    @Test
    void aSuspensionWaitsForPublishing() {
        planned();
        List.of("r1-s1", "r1-s2", "r1-s3").forEach(stage -> after(stage, DONE));
        job = job("'parallelism': 3, 'suspend': true", 100);

        assertThat(after("r1-finish", failure(FailureCode.POD_LOST))).containsExactly("r1-finish-a2");
    }

    @Test
    void aDeadlineCountsFromTheLastResumption() {
        job = job("'parallelism': 3, 'activeDeadlineSeconds': 100, 'suspend': true", 100);
        decide();
        now = now.plusSeconds(1000);
        job = job("'parallelism': 3, 'activeDeadlineSeconds': 100", 100);
        planned();

        assertThat(Scheduler.decide(job, ledger, observations(), now).wakeAt()).isEqualTo(Instant.ofEpochSecond(1100));
        now = now.plusSeconds(40);
        decide();
        assertThat(status().reason()).isEqualTo("DeadlineExceeded");
        assertThat(pods).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDeadlineThatMeetsPublishingLetsTheVolumeDecide(boolean seenToRun) {
        job = job("'activeDeadlineSeconds': 1", 100);
        decide();
        set("r1-plan", seenToRun ? new Observation.Running() : new Observation.Waiting(null, false));
        now = now.plusSeconds(1);

        assertThat(decide()).containsExactly("r1-cleanup-a1");
        assertThat(status().reason()).isEqualTo("Settling");
        after("r1-cleanup", new Report.Published(0, 0, 0, List.of()));
        assertThat(status().phase()).isEqualTo(Phase.SUCCEEDED);
    }

    @Test
    void aPodThatCannotStartFailsTheJobButOneInAQueueWaits() {
        decide();
        set("r1-plan", new Observation.Waiting(GATED, false));
        now = now.plusSeconds(10_000);
        decide();
        assertThat(status().phase() + " " + status().reason()).isEqualTo("Pending SchedulingGated");

        set("r1-plan", new Observation.Waiting(NO_IMAGE, false));
        decide();
        assertThat(status().phase() + " " + status().reason()).isEqualTo("Failed StartTimeout");
        assertThat(status().message()).endsWith("no such image");
    }

    @Test
    void aRefusedPodIsAskedForAgainAtNoCost() {
        decide();
        set("r1-plan", new Observation.Refused(GATED));

        assertThat(decide()).containsExactly("r1-plan-a1");
    }

    @Test
    void anEditReplacesOnlyThePodsThatCannotStart() {
        planned();
        set("r1-s1-0", new Observation.Waiting(NO_IMAGE, true));
        set("r1-s1-1", new Observation.Waiting(null, true));

        assertThat(decide()).containsExactly("r1-s1-0-a2");
    }

    @Test
    void memoryIsDoubledOnlyAfterRunningOutAndAPodThatThenFitsNowhereFailsTheJob() {
        planned();
        after("r1-s1-0", failure(FailureCode.OUT_OF_MEMORY));
        after("r1-s1-0", failure(FailureCode.POD_LOST));
        after("r1-s1-0", failure(FailureCode.OUT_OF_MEMORY));
        assertThat(List.of(2, 3, 4))
                .map(attempt -> launched.get("r1-s1-0-a" + attempt).doublings())
                .containsExactly(1, 1, 2);
        assertThat(status().reason()).isEqualTo("OutOfMemory");

        set("r1-s1-0-a4", new Observation.Waiting(GATED, false));
        now = now.plusSeconds(600);
        after("r1-s1", DONE);
        assertThat(status().phase() + " " + status().reason()).isEqualTo("Failed OutOfMemory");
    }

    @Test
    void aFailedPodWithASidecarIsNotKept() {
        planned();
        set("r1-s1-0", new Observation.Ended(failure(FailureCode.BAD_DATA), false));
        decide();

        assertThat(pods).isEmpty();
    }
}
