package dev.dataflow.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.schedule.Decision;
import dev.dataflow.model.Json;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.resources.DataflowJob;
import dev.dataflow.resources.Labels;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunnerPodTest {
    private static final Settings SETTINGS = Json.read("""
            {"claimName": "data", "maxRunningPods": 1, "dataInStatus": true, "namespaces": [], "apiCallsPerSecond": 1,
             "runner": {"image": "runner", "resources": {"requests": {"cpu": "250m", "memory": "2Gi"}, "limits": {"memory": "2Gi"}}}}
            """, Settings.class);

    private static DataflowJob job(String fields) {
        return new KubernetesSerialization()
                .unmarshal(
                        "---\n{metadata: {name: j, namespace: space, uid: u}, spec: {pipeline: [{take: 1}], " + fields
                                + "}}",
                        DataflowJob.class);
    }

    private static Pod pod(String fields, TaskId task, int doublings) {
        DataflowJob job = job(fields);
        Decision.Launch launch = new Decision.Launch(
                new Execution(1, task, 0, 1, false), new Assignment.Finish(List.of()), null, doublings, null);
        return new RunnerPod(job, SETTINGS, SETTINGS.siteOf(job.getSpec()), true).build(launch);
    }

    private static String resources(Pod pod) {
        ResourceRequirements resources = pod.getSpec().getContainers().get(0).getResources();
        return new TreeMap<>(resources.getRequests()) + " " + new TreeMap<>(resources.getLimits());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                        | 1  | {cpu=250m, memory=4096Mi} {memory=4096Mi}
            ''                        | 50 | {cpu=250m, memory=16384Mi} {memory=16384Mi}
            retry: {maxMemory: 3Gi}   | 1  | {cpu=250m, memory=3072Mi} {memory=3072Mi}
            retry: {maxMemory: 1Gi}   | 1  | {cpu=250m, memory=2048Mi} {memory=2048Mi}
            runner: {resources: {}}   | 1  | {} {}
            runner: {resources: {requests: {memory: 1Gi}, limits: {memory: 2Gi}}} | 2 | {memory=4096Mi} {memory=8192Mi}
            """)
    void memoryIsDoubledUpToTheCap(String fields, int doublings, String expected) {
        assertThat(resources(pod(fields, TaskId.FINISH, doublings))).isEqualTo(expected);
    }

    @Test
    void aCleanupAsksForTheLesserOfTheJobsAndTheChartsResources() {
        String fields = "runner: {resources: {requests: {cpu: 8}, limits: {cpu: 8, memory: 1Gi, example.com/gpu: 1}}}";

        assertThat(resources(pod(fields, TaskId.CLEANUP, 0))).isEqualTo("{cpu=250m} {cpu=8, memory=1Gi}");
    }

    @Test
    void aJobCannotSetTheOperatorsLabels() {
        Pod pod = pod(
                "runner: {labels: {team: a, dataflow.dev/speculative: 'true', dataflow.dev/task: '7'}}",
                TaskId.FINISH,
                0);

        assertThat(pod.getMetadata().getLabels())
                .containsEntry("team", "a")
                .containsEntry(Labels.TASK, "0")
                .doesNotContainKey(Labels.SPECULATIVE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"execution: Later", "laterField: 1", "parallelism: 99999999999"})
    void aSpecThatCannotBeReadFailsNoList(String fields) {
        assertThat(job(fields).hasReadableSpec()).isFalse();
        assertThat(job("").hasReadableSpec()).isTrue();
    }
}
