package dev.dataflow.controller;

import dev.dataflow.core.schedule.Observation;
import dev.dataflow.resources.DataflowJob;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * For each job, the last pod that could not be made, and since when pods have been refused for that reason. A restart
 * of the operator forgets them, which only starts their time limit anew.
 */
final class Refusals {
    private final Map<String, Observation> byJob = new ConcurrentHashMap<>();

    /** The observations of a job's pods, and of the one that was refused. */
    List<Observation> addTo(List<Observation> pods, DataflowJob job) {
        Observation refused = byJob.get(job.getMetadata().getUid());
        return refused == null || pods.stream().anyMatch(pod -> pod.execution().equals(refused.execution()))
                ? pods
                : Stream.concat(pods.stream(), Stream.of(refused)).toList();
    }

    /** Takes what came of a reconciliation's launches: a refusal, or none. */
    void set(DataflowJob job, @Nullable Observation latest) {
        byJob.compute(
                job.getMetadata().getUid(),
                (uid, before) -> before != null
                                && latest != null
                                && before.execution().run()
                                        == latest.execution().run()
                                && reason(before).equals(reason(latest))
                        ? new Observation(latest.execution(), latest.state(), before.since(), null)
                        : latest);
    }

    private static String reason(Observation refused) {
        return refused.obstacle().orElseThrow().reason();
    }
}
