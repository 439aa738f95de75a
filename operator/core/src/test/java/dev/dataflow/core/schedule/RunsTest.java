package dev.dataflow.core.schedule;

import static dev.dataflow.core.Specs.spec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.status.Phase;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunsTest extends SchedulerRig {
    @Test
    void anInvalidJobFailsWithoutAPod() {
        job = job(spec("", "'take': 1"), 1);

        assertThat(decide()).isEmpty();
        assertThat(status().message()).startsWith("step take-1: ");
        assertThat(ledger.atRest()).isTrue();
    }

    @Test
    void anEditWaitsForTheSettlingOfARunThatMayBePublishing() {
        startWithHeadStarts();
        Request edit = Request.of(spec("'parallelism': 2", STEPS), null);
        ledger = Runs.current(ledger, edit, Site.LOCAL, now);

        assertThat(decide()).containsExactly("r1-cleanup-a1");
        assertThat(Runs.current(ledger, edit, Site.LOCAL, now)).isEqualTo(ledger);
        after("r1-cleanup", new Report.Cleaned());
        ledger = Runs.current(ledger, edit, Site.LOCAL, now);
        assertThat(decide()).containsExactly("r2-plan-a1");
        assertThat(pods).hasSize(1);
    }

    @Test
    void anEditAloneDoesNotAppendTheSameRowsAgainEvenIfItCameWhileTheyWerePublished() {
        Function<String, JobSpec> appending =
                fields -> spec(fields, STEPS[0], "'write': {'path': 'out', 'mode': 'append'}");
        job = job(appending.apply(""), 1);
        ledger = Ledger.startAlone(job.spec(), now);
        decide();
        JobSpec edited = appending.apply("'parallelism': 2");
        ledger = Runs.current(ledger, Request.of(edited, null), Site.LOCAL, now);
        decide();
        after("r1-cleanup", new Report.Published(1, 1, 0, List.of()));

        assertThat(Runs.current(ledger, Request.of(edited, null), Site.LOCAL, now))
                .isEqualTo(ledger);
        assertThat(Runs.current(ledger, Request.of(edited, "again"), Site.LOCAL, now)
                        .run()
                        .number())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRunWhosePublisherKeepsCrashingEndsAsTheVolumeSays(boolean published) {
        decide();
        for (int attempt = 1; attempt < 4; attempt++) {
            after("r1-plan", failure(FailureCode.RUNNER_CRASHED));
        }

        assertThat(after("r1-plan", failure(FailureCode.RUNNER_CRASHED))).containsExactly("r1-cleanup-a1");
        assertThat(work.get("r1-cleanup-a1"))
                .isEqualTo(new Assignment.Cleanup(Assignment.Cleanup.Scope.RUNS, List.of(), List.of()));
        assertThat(status().phase().isFinal()).isFalse();
        after("r1-cleanup", published ? new Report.Published(0, 0, 0, List.of()) : new Report.Cleaned());
        assertThat(status().phase()).isEqualTo(published ? Phase.SUCCEEDED : Phase.FAILED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAppendThatCouldNotBeSettledIsSettledBeforeItIsRunAgain(boolean published) {
        job = job(spec("", STEPS[0], "'write': {'path': 'out', 'mode': 'append'}"), 1);
        ledger = Ledger.startAlone(job.spec(), now);
        decide();
        ledger = Runs.recovered(status(), Request.of(job.spec(), null), Site.LOCAL, now);
        decide();
        set("r1-cleanup", new Observation.Waiting(new Observation.Obstacle("QuotaExceeded", "", true), false));
        now = now.plusSeconds(600);
        decide();
        assertThat(status().phase()).isEqualTo(Phase.FAILED);
        assertThat(Runs.current(ledger, Request.of(job.spec(), null), Site.LOCAL, now))
                .isEqualTo(ledger);

        Request again = Request.of(job.spec(), "again");
        ledger = Runs.current(ledger, again, Site.LOCAL, now);
        assertThat(decide()).containsExactly("r1-cleanup-g1-a1");
        after("r1-cleanup", published ? new Report.Published(1, 1, 0, List.of()) : new Report.Cleaned());

        assertThat(Runs.current(ledger, again, Site.LOCAL, now).run().number()).isEqualTo(published ? 1 : 2);
    }

    @Test
    void aDeletedJobsCleanupStartsWhenItsPodsAreGone() {
        planned();
        Assignment.Cleanup all = new Assignment.Cleanup(Assignment.Cleanup.Scope.ALL, List.of(), List.of());
        ledger = Runs.deleted(ledger.run(), now);

        assertThat(act(Scheduler.cleanUp(job, ledger, observations(), all, now)))
                .isEmpty();
        assertThat(act(Scheduler.cleanUp(job, ledger, observations(), all, now)))
                .containsExactly("r2-cleanup-a1");
        assertThat(work.get("r2-cleanup-a1")).isEqualTo(all);
    }

    @Test
    void onlyAnEditThatCanChangeTheResultChangesTheFingerprint() {
        Request plain = Request.of(spec("", STEPS), null);

        assertThat(List.of("'maxRunningPods': 2", "'retry': {'maxAttempts': 1}", "'runner': {'labels': {'a': 'b'}}"))
                .allMatch(edit -> Request.of(spec(edit, STEPS), null).equals(plain));
        assertThat(List.of(
                        "'parallelism': 2",
                        "'timeZone': 'Asia/Tokyo'",
                        "'chaining': false",
                        "'runner': {'image': 'x'}"))
                .noneMatch(edit -> Request.of(spec(edit, STEPS), null).equals(plain));
        assertThat(Request.of(spec("", STEPS), "again")).isNotEqualTo(plain);
    }
}
