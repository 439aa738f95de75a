package dev.dataflow.controller;

import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.resources.DataflowJob;
import dev.dataflow.resources.Labels;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** How a pod says which attempt it is. Its name is a function of that, so no attempt gets two pods at once. */
final class PodIdentity {

    private PodIdentity() {}

    static String name(DataflowJob job, Execution execution) {
        return JobObjects.name(job, execution.name());
    }

    static ObjectMetaBuilder metadata(DataflowJob job, Execution execution) {
        return JobObjects.metadata(job, name(job, execution))
                .addToLabels(Labels.RUN, Integer.toString(execution.run()))
                .addToLabels(Labels.STAGE, execution.task().stageName())
                .addToLabels(Labels.TASK, Integer.toString(execution.task().index()))
                .addToLabels(Labels.GENERATION, Integer.toString(execution.generation()))
                .addToLabels(Labels.ATTEMPT, Integer.toString(execution.attempt()))
                .addToLabels(execution.speculative() ? Map.of(Labels.SPECULATIVE, "true") : Map.of());
    }

    /** The attempt that a pod is, unless it is no pod of this job. */
    static Optional<Execution> executionOf(Pod pod, DataflowJob job) {
        Map<String, String> labels = pod.getMetadata().getLabels();
        try {
            String stage = labels.getOrDefault(Labels.STAGE, "");
            TaskId task = Stream.of(TaskId.PLAN, TaskId.FINISH, TaskId.CLEANUP)
                    .filter(own -> own.stageName().equals(stage))
                    .findFirst()
                    .orElseGet(() -> new TaskId(Integer.parseUnsignedInt(stage), number(labels, Labels.TASK)));
            return Optional.of(new Execution(
                            number(labels, Labels.RUN),
                            task,
                            number(labels, Labels.GENERATION),
                            number(labels, Labels.ATTEMPT),
                            labels.containsKey(Labels.SPECULATIVE)))
                    .filter(execution ->
                            name(job, execution).equals(pod.getMetadata().getName()));
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }

    private static int number(Map<String, String> labels, String label) {
        return Integer.parseInt(labels.getOrDefault(label, ""));
    }
}
