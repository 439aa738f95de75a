package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.cli.jobfile.JobFile;
import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Job;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.core.schedule.Request;
import dev.dataflow.core.schedule.Runs;
import dev.dataflow.core.schedule.Scheduler;
import dev.dataflow.core.schedule.Site;
import dev.dataflow.core.status.StatusView;
import dev.dataflow.model.Json;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.status.JobStatus;
import dev.dataflow.model.status.Phase;
import dev.dataflow.model.status.StageStatus;
import dev.dataflow.runner.duckdb.Budget;
import dev.dataflow.runner.task.Attempt;
import dev.dataflow.runner.task.DuckDbEngine;
import dev.dataflow.runner.task.Host;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs of one job that fail in their last step and are mended, on the real scheduler and runner. */
class StageReuseTest {
    private static final String BROKEN = "- {name: last, extend: \"('x' || total)::INT AS checked\", chain: false}\n";
    private static final String MENDED = "- {name: last, extend: total::INT AS checked, chain: false}\n";
    private static final String SUMS = """
            - read: {path: in.csv}
            - filter: v > $least::INT
            - keyBy: k
            - {name: sums, aggregate: sum(v) AS total}
            """;
    private static final String END = "- sort: k\n- take: 9\nparallelism: 2\nparams: {least: '0'}\n";

    @TempDir
    Path folder;

    private Cli cli;
    private Ledger ledger;
    private Site site = Site.LOCAL;

    @BeforeEach
    void writeInput() {
        cli = new Cli(folder);
        cli.write("in.csv", "k,v\na,1\nb,2\na,3\n");
    }

    private JobStatus apply(String steps) {
        JobSpec spec = Json.MAPPER.convertValue(JobFile.readSpec(cli.job(steps)), JobSpec.class);
        Job job = new Job("test", spec, Job.Capacity.ofPods(1), new Assignment.ResultForm(1000, false), false);
        ledger = ledger == null
                ? Ledger.startAlone(spec, Instant.EPOCH)
                : Runs.current(ledger, Request.of(spec, null), site, Instant.EPOCH);
        List<Observation> pods = new ArrayList<>();
        for (int minute = 0; !ledger.atRest(); minute++) {
            Decision decision = Scheduler.decide(job, ledger, pods, Instant.ofEpochSecond(60L * minute));
            ledger = decision.ledger();
            for (Decision.Launch launch : decision.launches()) {
                Volume volume = new Volume();
                Assignment assignment =
                        new Assignment(Assignment.VERSION, "job", ledger.run().number(), "", List.of(), launch.work());
                Report report = new Attempt(
                                new Host(folder, folder, volume, progress -> {}),
                                new DuckDbEngine(volume, Budget.share(1), () -> {}),
                                assignment)
                        .run(Throwable::printStackTrace);
                pods.add(new Observation(launch.execution(), new Observation.Ended(report, true), 0, null));
            }
        }
        return new StatusView(ledger, List.of(), null).render(1, Instant.EPOCH);
    }

    private static List<String> reusedSteps(JobStatus status) {
        assertThat(status.phase()).as(status.message()).isEqualTo(Phase.SUCCEEDED);
        return status.stages().stream()
                .filter(stage -> stage.phase() == Phase.REUSED)
                .flatMap(stage -> stage.steps().stream())
                .toList();
    }

    private static String rows(JobStatus status) {
        return status.results().get(status.results().size() - 1).rows().toString();
    }

    @Test
    void allThatLiesAboveTheEditIsReusedThoughStepsWereAddedBeforeIt() {
        assertThat(apply(SUMS + BROKEN + END).reason()).isEqualTo("BadData");

        JobStatus status =
                apply("- generate: {rows: 2}\n- map: id + 1\n- write: {path: other}\n" + SUMS + MENDED + END);

        assertThat(reusedSteps(status)).containsExactly("read-4", "filter-5", "sums");
        assertThat(rows(status)).isEqualTo("[[a, 4, 4], [b, 2, 2]]");
    }

    @Test
    void aFinishedSinkIsPublishedByTheRunThatReusesIt() {
        String written = SUMS + "- write: {path: out, format: csv, mode: append, partitionBy: k}\n";
        UnaryOperator<String> ofSums = step -> step.replace("name: last", "name: last, from: sums");
        apply(written + ofSums.apply(BROKEN) + END);
        assertThat(folder.resolve("out")).doesNotExist();

        assertThat(reusedSteps(apply(written + ofSums.apply(MENDED) + END))).contains("write-5");
        assertThat(cli.duckDb("SELECT k || total FROM '$DIR/out/*/*.csv'")).containsExactlyInAnyOrder("a4", "b2");
        assertThat(cli.files()).noneMatch(name -> name.contains("run-"));
    }

    @Test
    void aChangedInputParamTimeZoneOrImageIsNeverAnsweredFromBefore() {
        apply(SUMS + BROKEN + END);
        cli.write("in.csv", "k,v\na,1\nb,2\na,5\n");
        assertThat(rows(apply(SUMS + MENDED + END))).isEqualTo("[[a, 6, 6], [b, 2, 2]]");

        apply(SUMS + BROKEN + END);
        assertThat(rows(apply(SUMS + MENDED + END.replace("'0'", "'2'")))).isEqualTo("[[a, 5, 5]]");

        apply(SUMS + BROKEN + END);
        assertThat(reusedSteps(apply(SUMS + MENDED + END + "timeZone: Asia/Tokyo")))
                .isEmpty();

        apply(SUMS + BROKEN + END);
        site = new Site("", "", "another image", List.of(), List.of());
        assertThat(reusedSteps(apply(SUMS + MENDED + END))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"random() < 2", "uuid()::VARCHAR <> k", "epoch_us(now()) > v"})
    void whatIsVolatileOrReadsTheClockIsComputedAgain(String predicate) {
        String steps = SUMS.replace("v > $least::INT", predicate);
        apply(steps + BROKEN + END);

        assertThat(reusedSteps(apply(steps + MENDED + END))).isEmpty();
    }

    @Test
    void twoReadersOfOneShuffleShareItsFiles() {
        String twice = "- {name: ids, generate: {rows: 100}}\n- {name: keyed, keyBy: id}\n"
                + "- {filter: random() < 2, chain: false}\n- write: {path: a}\n- {from: keyed, filter: random() < 3, chain: false}\n- write: {path: b}\nparallelism: 2";

        assertThat(apply(twice).stages()).extracting(StageStatus::rowsOut).containsExactly(100L, 100L, 100L);
    }
}
