package dev.dataflow.core.schedule;

import static dev.dataflow.core.Specs.spec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.core.Specs;
import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.status.StatusView;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.report.StreamProgress;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.status.CheckpointStatus;
import dev.dataflow.model.status.JobStatus;
import dev.dataflow.model.status.Phase;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A stream of a source (stage 1) and a windowed count (stage 2), each of one task. */
class StreamsTest extends SchedulerRig {
    private static final Report LOST = failure(FailureCode.POD_LOST);
    private static final Specs.Nodes NODES = new Specs.Nodes()
            .unbounded("a")
            .add("b", Outline.Kind.STATE, "a HASH k")
            .sink("out", "b");

    private @Nullable String rerun;

    private static JobSpec stream(String fields, String size) {
        return spec(
                fields,
                "'name': 'a', 'generate': {'rowsPerSecond': 1, 'eventTime': 't'}",
                "'window': {'time': 't', 'size': '" + size + "'}",
                "'name': 'b', 'aggregate': 'count(*)', 'chain': false",
                "'name': 'out', 'write': {'path': 'o', 'mode': 'append'}");
    }

    private static StreamProgress checkpoint(long id) {
        return new StreamProgress(
                id,
                1000 * id,
                7,
                1_500_000L,
                new StreamProgress.Counts(100, 10, 2, 3),
                Map.of(1, new Report.Committed(100, 800)));
    }

    @BeforeEach
    void startTheStream() {
        assertThat(start(stream("", "1s"), 3, NODES)).containsExactly("r1-s1-0-a1", "r1-s2-0-a1", "r1-finish-a1");
        decide();
    }

    private void hear(StreamProgress progress) {
        Execution coordinator = pods.keySet().stream()
                .filter(pod -> pod.task().equals(TaskId.FINISH))
                .findFirst()
                .orElseThrow();
        ledger = StreamLedger.heard(ledger, coordinator, progress, now);
    }

    private List<String> edit(JobSpec spec) {
        job = job(spec, 3);
        ledger = Runs.current(ledger, Request.of(spec, rerun), Site.LOCAL, now);
        return decide();
    }

    private List<String> endDrain() {
        assertThat(pods.values())
                .filteredOn(Observation.Running.class::isInstance)
                .hasSize(2);
        pods.keySet().removeIf(pod -> pod.task().equals(TaskId.FINISH));
        return decide();
    }

    /** Edits the running stream, and lets its run be drained and settled. */
    private void editAndSettle(JobSpec spec) {
        assertThat(edit(spec)).isEmpty();
        assertThat(endDrain()).containsExactly("r1-cleanup-a1");
        after("r1-cleanup", new Report.Cleaned());
    }

    private List<String> conditions() {
        return status().conditions().stream()
                .map(condition -> condition.type() + "=" + condition.status())
                .toList();
    }

    @Test
    void theTasksAndTheCoordinatorAreToldOfEachOtherAndOfTheEpoch() {
        assertThat(((Assignment.Plan) work.get("r1-plan-a1")).stream()).isEqualTo(new Assignment.Stream("test", null));

        hear(checkpoint(4));
        assertThat(after("r1-s2", LOST)).containsExactly("r1-s1-0-g1-a1", "r1-s2-0-g1-a2", "r1-finish-g1-a1");
        assertThat(work.get("r1-finish-g1-a1"))
                .isEqualTo(new Assignment.Coordinate(
                        1,
                        List.of(
                                ledger.stages().get(1).output(),
                                ledger.stages().get(2).output()),
                        10_000,
                        null,
                        4));
        assertThat(compute("r1-s1-0-g1-a1").region().epoch()).isEqualTo(1);
    }

    @Test
    void theStatusShowsTheCheckpointAndIsReadyWhileTheStreamGetsOn() {
        assertThat(conditions()).containsExactly("Reconciling=True", "Ready=False");
        hear(checkpoint(4));

        assertThat(status().checkpoint())
                .isEqualTo(
                        new CheckpointStatus(4, "1970-01-01T00:00:04Z", 7, "1970-01-01T00:00:01.500Z", 100, 10, 2, 0));
        assertThat(status().badRows()).isEqualTo(3);
        assertThat(status().stages().get(0).bytesOut()).isEqualTo(800);
        assertThat(conditions()).containsExactly("Reconciling=False", "Ready=True");
        after("r1-finish", LOST);
        assertThat(status().checkpoint().restarts()).isEqualTo(1);
        assertThat(conditions()).containsExactly("Reconciling=True", "Ready=False");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'checkpoint': 1",
                "'checkpoint': 0, COUNTS, 'stages': {}",
                "'checkpoint': 1, COUNTS, 'stages': {'9': {'report': 'committed'}}",
                "'checkpoint': 1, COUNTS, 'stages': {'1': null}",
                "'checkpoint': 1, 'counts': {'rowsIn': -1}, 'stages': {}"
            })
    void progressThatMakesNoSenseIsIgnored(String fields) {
        hear(Json.read("{" + fields.replace("COUNTS", "'counts': {}").replace('\'', '"') + "}", StreamProgress.class));

        assertThat(status().checkpoint()).isNull();
    }

    @Test
    void aStreamThatGetsOnSurvivesAnyNumberOfKillsWithoutDelay() {
        for (int kill = 1; kill <= 50; kill++) {
            hear(checkpoint(kill));
            end("r1-s1", failure(FailureCode.RUNNER_CRASHED));
            decide();
            now = now.plusMillis(500);
            assertThat(decide()).hasSize(3);
        }
        assertThat(status().checkpoint().restarts()).isEqualTo(50);
    }

    @Test
    void oneThatOnlyResumesUsesUpItsBudgetAndAnyEditThenStartsItAgain() {
        hear(checkpoint(1));
        for (int kill = 0; kill < 4; kill++) {
            hear(checkpoint(1));
            after("r1-s1", failure(FailureCode.RUNNER_CRASHED));
        }
        after("r1-cleanup", new Report.Cleaned());
        assertThat(status().phase()).isEqualTo(Phase.FAILED);

        ledger = Runs.afterEdit(ledger, status(), 2, now);
        assertThat(edit(stream("'retry': {'maxAttempts': 9}", "1s"))).containsExactly("r2-plan-a1");
        assertThat(status().checkpoint().id()).isEqualTo(1);
    }

    @Test
    void theCoordinatorsSuccessEndsTheRunWhateverTheTasksSay() {
        end("r1-s1", LOST);
        after("r1-finish", new Report.Published(1, 1, 0, List.of()));

        assertThat(status().phase() + " " + status().progress().tasks()).isEqualTo("Succeeded 2/2");
    }

    @Test
    void aSuspensionEndsTheCoordinatorFirstAndShowsItsLastCheckpoint() {
        edit(stream("'suspend': true", "1s"));
        now = now.plusSeconds(29);
        decide();
        hear(checkpoint(9));
        assertThat(status().phase()).isEqualTo(Phase.RUNNING);

        assertThat(endDrain()).isEmpty();
        assertThat(pods).isEmpty();
        assertThat(status().phase() + " " + status().checkpoint().id()).isEqualTo("Suspended 9");
        assertThat(edit(stream("", "1s"))).containsExactly("r1-s1-0-g1-a1", "r1-s2-0-g1-a1", "r1-finish-g1-a1");
        assertThat(status().checkpoint().restarts()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDrainEndsWhenItsTimeIsUpOrATaskIsLost(boolean byTime) {
        edit(stream("'suspend': true", "1s"));
        if (byTime) {
            now = now.plus(Drain.LIMIT);
        } else {
            end("r1-s1", LOST);
        }
        decide();

        assertThat(pods).isEmpty();
        assertThat(status().phase()).isEqualTo(Phase.SUSPENDED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'checkpoint': {'interval': '1s'}", "'runner': {'labels': {'a': 'b'}}"})
    void anEditOfSettingsDrainsAndRestartsWithinTheRun(String fields) {
        assertThat(edit(stream(fields, "1s"))).isEmpty();
        hear(checkpoint(1));
        assertThat(conditions()).contains("Ready=False");

        assertThat(endDrain()).containsExactly("r1-s1-0-g1-a1", "r1-s2-0-g1-a1", "r1-finish-g1-a1");
        decide();
        assertThat(pods.values()).containsOnly(new Observation.Running());
    }

    @Test
    void aRescaleDrainsAndGoesOnFromTheCheckpointInANewRun() {
        hear(checkpoint(4));
        JobSpec rescaled = stream("'parallelism': 1", "1s");
        editAndSettle(rescaled);

        assertThat(edit(rescaled)).containsExactly("r2-plan-a1");
        assertThat(after("r2-plan", planned(NODES.outline()))).hasSize(3);
        assertThat(status().checkpoint().id()).isEqualTo(4);
        assertThat(status().stages().get(0).rowsOut()).isZero();
    }

    static Stream<JobSpec> editsThatLoseState() {
        return Stream.of(stream("", "2s"), stream("'checkpoint': {'path': 'p'}", "1s"), spec("", STEPS));
    }

    @ParameterizedTest
    @MethodSource("editsThatLoseState")
    void anEditThatTheCheckpointDoesNotFitStopsTheStreamUntilItIsUndone(JobSpec edited) {
        hear(checkpoint(4));
        editAndSettle(edited);

        assertThat(edit(edited)).isEmpty();
        JobStatus status =
                new StatusView(ledger, observations(), Runs.obstacle(ledger, Request.of(edited, null))).render(1, now);
        assertThat(status.reason() + " " + status.message())
                .startsWith("RerunRequired ")
                .contains("Undo the edit");
        assertThat(edit(stream("", "1s"))).containsExactly("r2-plan-a1");
        assertThat(status().checkpoint().id()).isEqualTo(4);
    }

    @Test
    void theAnnotationStartsSuchAnEditFromTheBeginning() {
        hear(checkpoint(4));
        editAndSettle(stream("", "2s"));
        rerun = "again";

        assertThat(edit(stream("", "2s"))).containsExactly("r2-plan-a1");
        after("r2-plan", planned(NODES.outline()));
        assertThat(((Assignment.Coordinate) work.get("r2-finish-a1")).rerun()).isNotNull();
        assertThat(status().checkpoint()).isNull();
    }

    @Test
    void beforeTheFirstCheckpointEveryEditStartsARun() {
        editAndSettle(stream("", "2s"));

        assertThat(edit(stream("", "2s"))).containsExactly("r2-plan-a1");
    }

    @Test
    void anInvalidEditInBetweenDoesNotMakeTheStreamForgetItsState() {
        hear(checkpoint(4));
        JobSpec invalid = stream("'execution': 'Stages'", "1s");
        editAndSettle(invalid);
        edit(invalid);
        assertThat(status().reason()).isEqualTo("InvalidJob");

        assertThat(edit(stream("", "2s"))).isEmpty();
        assertThat(edit(stream("", "1s"))).containsExactly("r3-plan-a1");
    }

    @Test
    void aStreamWaitsForItsBoundedSideAndRestartsWhenThatIsLost() {
        pods.clear();
        JobSpec joined = spec(
                "",
                "'name': 's', 'generate': {'rows': 1}",
                "'name': 'a', 'generate': {'rowsPerSecond': 1}",
                "'name': 'b', 'join': {'with': 's', 'using': 'id'}",
                "'name': 'out', 'write': {'path': 'o'}");

        assertThat(start(
                        joined,
                        2,
                        new Specs.Nodes()
                                .source("s", 1)
                                .unbounded("a")
                                .node("b", "a", "s BROADCAST")
                                .sink("out", "b")))
                .containsExactly("r1-s1-0-a1");
        assertThat(after("r1-s1", DONE)).containsExactly("r1-s2-0-a1", "r1-finish-a1");
        assertThat(after("r1-s2", lost(1, 0))).containsExactly("r1-s1-0-g1-a1");
        assertThat(after("r1-s1", DONE)).containsExactly("r1-s2-0-g2-a1", "r1-finish-g2-a1");
    }
}
