package dev.dataflow.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.status.Phase;
import dev.dataflow.model.status.StageStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReuseTest extends SchedulerRig {
    private int edits;

    private void failInTheLastStage() {
        planned();
        after("r1-s1", DONE);
        after("r1-s2", DONE);
        after("r1-s3", failure(FailureCode.BAD_DATA));
    }

    private void edit() {
        ledger = Runs.current(ledger, Request.of(job.spec(), "edit " + ++edits), Site.LOCAL, now);
        decide();
    }

    private List<Phase> phases() {
        return status().stages().stream().map(StageStatus::phase).toList();
    }

    @Test
    void mendingTheLastStepRerunsOnlyThatAlsoAfterARunThatWasNeverPlanned() {
        failInTheLastStage();
        edit();
        after("r2-plan", failure(FailureCode.INVALID_SQL));
        edit();

        assertThat(((Assignment.Plan) work.get("r3-plan-a1")).keep()).containsExactly(1);
        assertThat(after("r3-plan", planned(outline(1), "out")))
                .containsExactly("r3-s3-0-a1", "r3-s3-1-a1", "r3-s3-2-a1");
        assertThat(phases()).containsExactly(Phase.REUSED, Phase.REUSED, Phase.RUNNING);
        assertThat(((Assignment.Compute) work.get("r3-s3-0-a1"))
                        .inputs()
                        .get(0)
                        .producer()
                        .run())
                .isEqualTo(1);
    }

    @Test
    void nothingBelowAnEditOrWithAnotherParallelismIsReused() {
        failInTheLastStage();
        edit();
        after("r2-plan", planned(outline(1), "b"));
        assertThat(phases()).containsExactly(Phase.REUSED, Phase.RUNNING, Phase.PENDING);

        job = job("'parallelism': 2", 100);
        edit();
        after("r3-plan", planned(outline(1), "b"));
        assertThat(phases()).doesNotContain(Phase.REUSED);
    }

    @Test
    void aReusedStageThatIsLostRunsAgainWhole() {
        failInTheLastStage();
        edit();
        after("r2-plan", planned(outline(1), "out"));

        assertThat(after("r2-s3-0", lost(2, 1))).containsExactly("r2-s2-0-g1-a1", "r2-s2-1-g1-a1", "r2-s2-2-g1-a1");
    }

    @Test
    void aRunThatSucceededOrFilledItsVolumeLeavesNothingToReuse() {
        planned();
        after("r1-s1", DONE);
        assertThat(after("r1-s2", failure(FailureCode.VOLUME_UNUSABLE))).containsExactly("r1-cleanup-a1");
        assertThat(((Assignment.Cleanup) work.get("r1-cleanup-a1")).keep()).isEmpty();
        after("r1-cleanup", new Report.Cleaned());

        edit();
        after("r2-plan", planned(outline(1)));
        assertThat(phases()).doesNotContain(Phase.REUSED);
        List.of("r2-s1", "r2-s2", "r2-s3").forEach(stage -> after(stage, DONE));
        after("r2-finish", new Report.Published(0, 0, 0, List.of()));
        edit();
        assertThat(((Assignment.Plan) work.get("r3-plan-a1")).keep()).isEmpty();
    }
}
