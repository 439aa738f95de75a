package dev.dataflow.controller;

import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Job;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Observation;
import dev.dataflow.core.schedule.Scheduler;
import dev.dataflow.core.status.StatusView;
import dev.dataflow.model.Json;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.report.ReportWire;
import dev.dataflow.resources.DataflowJob;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Takes an imaginary job through the steps of a reconciliation, without the API server. Otherwise the first real job
 * would wait a second or more for classes to load and serializers to be built.
 */
final class Warmup {
    private static final String JOB = """
            {"metadata": {"name": "warmup", "namespace": "warmup", "uid": "warmup", "generation": 1},
             "spec": {"pipeline": [{"generate": {"rows": 1}}, {"write": {"path": "out"}}]}}
            """;

    private Warmup() {}

    /** It also fails at once on settings from which no pod can be built. */
    static void run(Settings settings, KubernetesSerialization serialization) {
        DataflowJob job = serialization.unmarshal(JOB, DataflowJob.class);
        Job scheduled = settings.jobOf(job);
        Ledger ledger = Ledger.startAlone(job.getSpec(), Instant.EPOCH);
        Decision first = Scheduler.decide(scheduled, ledger, List.of(), Instant.EPOCH);
        Decision.Launch launch = first.launches().get(0);
        Report report = ReportWire.read(
                ReportWire.of(new Report.Published(0, 0, 0, List.of())).message(), () -> "");
        List<Observation> ended =
                List.of(new Observation(launch.execution(), new Observation.Ended(report, true), 0, null));
        Ledger last = Scheduler.decide(scheduled, first.ledger(), ended, Instant.EPOCH)
                .ledger();
        job.setStatus(new StatusView(Json.read(Json.write(last), Ledger.class), ended, null).render(1, Instant.EPOCH));
        Stream.of(
                        job,
                        new RunnerPod(job, settings, ledger.run().site(), false).build(launch),
                        new ConfigMap(),
                        new Event(),
                        new PersistentVolumeClaim())
                .forEach(serialization::clone);
    }
}
