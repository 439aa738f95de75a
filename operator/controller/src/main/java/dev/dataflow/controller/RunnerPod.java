package dev.dataflow.controller;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.core.schedule.Decision;
import dev.dataflow.core.schedule.Site;
import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.spec.PodVolume;
import dev.dataflow.model.spec.Resources;
import dev.dataflow.model.spec.Runner;
import dev.dataflow.resources.DataflowJob;
import dev.dataflow.resources.Labels;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Builds the pods of a run. They pass Pod Security "restricted", and get no API token.
 *
 * @param spansNodes whether the shared volume can be mounted on several nodes at once
 */
record RunnerPod(DataflowJob job, Settings settings, Site site, boolean spansNodes) {
    static final String CONTAINER = "runner";

    /** An annotation with {@link #digestOfSettings}. */
    static final String SETTINGS = Labels.PREFIX + "runner-settings";

    private static final String DATA = "dataflow-data";
    private static final String TMP = "dataflow-tmp";

    /** Linux takes at most 128 KiB in one variable. */
    private static final int VARIABLE_LENGTH = 60_000;

    /** A pod of a pipelined region has nothing to finish, and its successor may need its room. */
    private static final long REGION_GRACE_SECONDS = 2;

    /**
     * Builds one attempt's pod.
     *
     * @throws IllegalArgumentException if the job's affinity is malformed
     */
    Pod build(Decision.Launch launch) {
        boolean cleanup = launch.execution().task().equals(TaskId.CLEANUP);
        Runner runner = cleanup ? cleanupRunner() : settings.runnerOf(job.getSpec());
        ObjectMeta metadata = PodIdentity.metadata(job, launch.execution())
                .addToLabels(Labels.CLAIM, JobObjects.labelValue(site.claim()))
                .addToLabels(withoutOurs(runner.labels()))
                .addToAnnotations(SETTINGS, digestOfSettings(job, settings))
                .addToAnnotations(withoutOurs(runner.annotations()))
                .build();
        // The garbage collector would take the pod of a job that is being deleted in the foreground.
        if (!job.isMarkedForDeletion()) {
            metadata.setOwnerReferences(List.of(JobObjects.owner(job)));
        }
        Container container = container(runner, launch);
        container.setImage(cleanup ? runner.image() : site.image());
        PodSpec spec = spec(runner, container, launch.node());
        if (launch.isInRegion()) {
            spec.setTerminationGracePeriodSeconds(REGION_GRACE_SECONDS);
        }
        return new PodBuilder().withMetadata(metadata).withSpec(spec).build();
    }

    /** Of the settings that an edit can change within a run. */
    static String digestOfSettings(DataflowJob job, Settings settings) {
        return Digest.of(Json.write(Arrays.asList(
                        settings.runnerOf(job.getSpec()), job.getSpec().retry())))
                .substring(0, 16);
    }

    private static Map<String, String> withoutOurs(@Nullable Map<String, String> given) {
        Map<String, String> others = new TreeMap<>(requireNonNullElse(given, Map.of()));
        others.keySet().removeIf(key -> key.startsWith(Labels.PREFIX));
        return others;
    }

    /** A cleanup must start even if the job's image, environment or resources are what kept its tasks from starting. */
    private Runner cleanupRunner() {
        Runner ofJob = settings.runnerOf(job.getSpec());
        ObjectNode fields = Json.MAPPER
                .<ObjectNode>valueToTree(ofJob)
                .retain("tolerations", "labels", "annotations", "runAsUser", "fsGroup");
        fields.putPOJO(
                "resources",
                PodResources.lesser(ofJob.resources(), settings.runner().resources()));
        fields.putPOJO("volumes", site.claims()).putPOJO("volumeMounts", site.mounts());
        return Json.MAPPER.convertValue(fields, Runner.class).over(settings.runner());
    }

    private PodSpec spec(Runner runner, Container container, Decision.@Nullable NodeHint node) {
        PodSpec given = part(
                runner,
                PodSpec.class,
                "imagePullSecrets",
                "volumes",
                "serviceAccountName",
                "nodeSelector",
                "tolerations",
                "affinity",
                "priorityClassName");
        Affinity affinity = requireNonNullElse(given.getAffinity(), new Affinity());
        return new PodSpecBuilder(given)
                .withAffinity(
                        spansNodes
                                ? PodPlacement.hinted(affinity, node)
                                : PodPlacement.onOneNode(affinity, site.claim()))
                .addAllToTolerations(PodPlacement.ofLostNodes(given.getTolerations()))
                .withContainers(container)
                .withRestartPolicy("Never")
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(false)
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withRunAsUser(runner.runAsUser())
                .withFsGroup(runner.fsGroup())
                // Otherwise each start may change the owner of every file on the volume.
                .withFsGroupChangePolicy("OnRootMismatch")
                .withNewSeccompProfile(null, "RuntimeDefault")
                .endSecurityContext()
                .addToVolumes(
                        new VolumeBuilder()
                                .withName(DATA)
                                .withNewPersistentVolumeClaim(site.claim(), false)
                                .build(),
                        new VolumeBuilder()
                                .withName(TMP)
                                .withNewEmptyDir()
                                .endEmptyDir()
                                .build())
                .build();
    }

    private Container container(Runner runner, Decision.Launch launch) {
        ObjectNode fields = Json.MAPPER.valueToTree(runner);
        Resources asked = launch.resources() == null ? runner.resources() : launch.resources();
        fields.set(
                "resources",
                Json.MAPPER.valueToTree(PodResources.doubled(
                        asked, launch.doublings(), job.getSpec().retry())));
        Container given =
                part(fields, Container.class, "imagePullPolicy", "resources", "env", "envFrom", "volumeMounts");
        // No step may read a Secret, since its rows could end up in a status.
        Set<String> secrets = requireNonNullElse(runner.volumes(), List.<PodVolume>of()).stream()
                .filter(volume -> volume.secret() != null)
                .map(PodVolume::name)
                .collect(toSet());
        List<String> mounts = given.getVolumeMounts().stream()
                .filter(mount -> !secrets.contains(mount.getName()))
                .map(mount -> mount.getMountPath())
                .toList();
        Assignment assignment = new Assignment(
                Assignment.VERSION,
                job.getMetadata().getUid(),
                launch.execution().run(),
                PodIdentity.name(job, launch.execution()),
                mounts,
                launch.work());
        return new ContainerBuilder(given)
                .withName(CONTAINER)
                .addAllToEnv(variables(Json.writeAscii(assignment)))
                .addToVolumeMounts(
                        new VolumeMountBuilder()
                                .withName(DATA)
                                .withMountPath(Assignment.DATA_MOUNT)
                                .build(),
                        new VolumeMountBuilder()
                                .withName(TMP)
                                .withMountPath("/tmp")
                                .build())
                .withNewSecurityContext()
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .endSecurityContext()
                .build();
    }

    private static List<EnvVar> variables(String json) {
        List<EnvVar> variables = new ArrayList<>();
        for (int start = 0; start < json.length(); start += VARIABLE_LENGTH) {
            String piece = json.substring(start, Math.min(json.length(), start + VARIABLE_LENGTH));
            // The kubelet would put a variable's value in place of $(NAME) in the user's SQL.
            variables.add(new EnvVar(Assignment.VARIABLE + variables.size(), piece.replace("$", "$$"), null));
        }
        return variables;
    }

    /** Some fields of the runner's settings, as the object that has fields of those names. */
    private static <T> T part(Object runner, Class<T> type, String... fields) {
        return Json.MAPPER.convertValue(
                Json.MAPPER.<ObjectNode>valueToTree(runner).retain(fields), type);
    }
}
