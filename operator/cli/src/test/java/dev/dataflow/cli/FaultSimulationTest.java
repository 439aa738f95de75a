package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.cli.jobfile.JobFile;
import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Job;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.core.schedule.Scheduler;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.runner.duckdb.Budget;
import dev.dataflow.runner.task.Attempt;
import dev.dataflow.runner.task.DuckDbEngine;
import dev.dataflow.runner.task.Host;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The real scheduler and runner, with attempts that crash, come back as zombies, and lose their committed files. */
class FaultSimulationTest {
    /** Its random column would show if rows from two attempts at the first stage were ever mixed. */
    private static final String STEPS = """
            - generate: {rows: 300}
            - {name: drawn, extend: random() AS r}
            - keyBy: r
            - {name: moved, map: "id, r"}
            - union: [drawn, moved]
            - keyBy: id, r
            - aggregate: count(*) AS copies
            - sort: r
            - write: {path: out, mode: overwrite}
            parallelism: 2
            retry: {maxAttempts: 50}
            """;

    @TempDir
    Path folder;

    private Random random;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 10));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noRowIsLostOrDoubled(int seed) throws IOException {
        random = new Random(seed * 7919L);
        Cli cli = new Cli(folder);
        cli.write("out/old.csv", "a\n1\n");
        JobSpec spec = Json.MAPPER.convertValue(JobFile.readSpec(cli.job(STEPS)), JobSpec.class);
        Job job = new Job("test", spec, Job.Capacity.ofPods(3), new Assignment.ResultForm(0, false), false);
        Ledger ledger = Ledger.startAlone(spec, Instant.EPOCH);
        Map<Execution, Observation.State> pods = new LinkedHashMap<>();
        List<Decision.Launch> started = new ArrayList<>();
        int losses = 2;
        for (int minute = 0; ledger.ending() == null; minute++) {
            assertThat(minute).as("decisions without an end").isLessThan(500);
            List<Observation> seen = pods.entrySet().stream()
                    .map(pod -> new Observation(pod.getKey(), pod.getValue(), 0, null))
                    .toList();
            Decision decision = Scheduler.decide(job, ledger, seen, Instant.ofEpochSecond(60L * minute));
            ledger = decision.ledger();
            decision.removals().forEach(pods::remove);
            for (Decision.Launch launch : decision.launches()) {
                started.add(launch);
                pods.put(launch.execution(), new Observation.Ended(attempt(launch, random.nextInt(3) == 0), true));
            }
            if (random.nextInt(3) == 0) {
                attempt(started.get(random.nextInt(started.size())), random.nextBoolean());
            }
            if (random.nextInt(3) == 0 && losses-- > 0) {
                damageAnExchangeFile();
            }
        }
        started.forEach(zombie -> attempt(zombie, false));

        assertThat(ledger.ending().failure()).isNull();
        assertThat(cli.duckDb(
                        "SELECT count(*) || ' ' || count(DISTINCT id) || ' ' || min(copies) || ' ' || max(copies) || ' '"
                                + " || (list(r) = list_sort(list(r))) FROM '$DIR/out/*.parquet'"))
                .containsExactly("300 300 2 2 true");
        assertThat(cli.files()).noneMatch(name -> name.contains("run-1") || name.contains("old.csv"));
    }

    private Report attempt(Decision.Launch launch, boolean crashes) {
        AtomicInteger operationsLeft = new AtomicInteger(crashes ? random.nextInt(60) : Integer.MAX_VALUE);
        Volume volume = new Volume() {
            @Override
            protected <T> T perform(Kind kind, Path path, Action<T> operation) throws IOException {
                if (operationsLeft.getAndDecrement() <= 0) {
                    throw new DataflowException(FailureCode.POD_LOST, "crashed");
                }
                return super.perform(kind, path, operation);
            }
        };
        Host host = new Host(folder, folder, volume, progress -> {});
        return new Attempt(
                        host,
                        new DuckDbEngine(volume, Budget.share(2), () -> {}),
                        new Assignment(Assignment.VERSION, "job", 1, "attempt", List.of(), launch.work()))
                .run(bug -> {
                    throw new AssertionError(bug);
                });
    }

    private void damageAnExchangeFile() throws IOException {
        List<String> files = new Cli(folder)
                .files().stream()
                        .filter(name -> name.matches(".*/stage-\\w+/.*(link-.*|record.json)")
                                && Files.isRegularFile(folder.resolve(name)))
                        .toList();
        if (!files.isEmpty()) {
            Path file = folder.resolve(files.get(random.nextInt(files.size())));
            switch (random.nextInt(3)) {
                case 0 -> Files.delete(file);
                case 1 -> Files.write(file, new byte[10]);
                default -> Files.write(file, new byte[(int) Files.size(file)]);
            }
        }
    }
}
