package dev.dataflow.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.core.schedule.Observation;
import dev.dataflow.model.report.Report;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodStatesTest {
    private static final String COMMITTED = "'{\"report\": \"committed\", \"rows\": 1, \"bytes\": 2}'";

    private static String stateOf(String metadata, String status, String container) {
        String yaml =
                "{metadata: {name: p, %s}, status: {containerStatuses: [{name: sidecar, state: {running: {}}}, {name: runner, state: {%s}}], %s}}";
        Pod pod = new KubernetesSerialization()
                .unmarshal("---\n" + yaml.formatted(metadata, container, status), Pod.class);
        Observation.State state = PodStates.of(pod, true, () -> "")
                .orElseGet(() -> new Observation.Waiting(PodObstacles.of(pod).orElse(null), false));
        if (state instanceof Observation.Ended ended) {
            return ended.report() instanceof Report.Failed failed
                    ? failed.failure().code().reason()
                    : ended.report().toString();
        }
        return state instanceof Observation.Waiting waiting && waiting.obstacle() != null
                ? waiting.obstacle().reason()
                : state.getClass().getSimpleName();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Waiting          | '' | phase: Pending | waiting: {reason: ContainerCreating}
            ImagePullBackOff | '' | phase: Pending | waiting: {reason: ImagePullBackOff}
            Unschedulable    | '' | conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}] | ''
            Running          | '' | phase: Running | running: {}
            PodLost          | deletionTimestamp: now | phase: Running | running: {}
            PodLost          | deletionTimestamp: now | phase: Running | terminated: {exitCode: 137}
            PodLost          | '' | phase: Failed, reason: Evicted | ''
            PodLost          | '' | conditions: [{type: DisruptionTarget, status: "True"}] | terminated: {exitCode: 137}
            PodLost          | '' | phase: Running | terminated: {exitCode: 137, reason: ContainerStatusUnknown, message: gone}
            OutOfMemory      | '' | phase: Running | terminated: {exitCode: 137, reason: OOMKilled}
            RunnerCrashed    | '' | phase: Running | terminated: {exitCode: 137, reason: Error}
            RunnerCrashed    | '' | phase: Succeeded | terminated: {exitCode: 0}
            RunnerCrashed    | '' | phase: Succeeded | terminated: {exitCode: 0, message: "null"}
            RunnerCrashed    | '' | phase: Succeeded | terminated: {exitCode: 0, message: log 0123}
            """)
    void aPodIsReadByItsRunnersContainer(String expected, String metadata, String status, String container) {
        assertThat(stateOf(metadata, status, container)).isEqualTo(expected);
    }

    @Test
    void aReportCountsWhileASidecarStillRunsAndEvenIfThePodIsBeingDeleted() {
        assertThat(stateOf(
                        "deletionTimestamp: now",
                        "phase: Running",
                        "terminated: {exitCode: 143, message: " + COMMITTED + "}"))
                .isEqualTo(new Report.Committed(1, 2).toString());
    }
}
