package dev.dataflow.core.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.model.spec.PodVolume;
import dev.dataflow.model.spec.Runner;
import java.util.List;
import java.util.function.Predicate;

/**
 * Where a run runs. It is fixed at the start, so that an upgrade of the chart does not change a run midway, and so that
 * a cleanup finds the run's files whatever the job has been edited to.
 *
 * @param environment a digest of the image and of what it is given
 * @param claims those of the runner's volumes that can hold staged files
 * @param mounts where those are mounted
 */
public record Site(
        String claim, String image, String environment, List<PodVolume> claims, List<PodVolume.Mount> mounts) {
    public static final Site LOCAL = new Site("", "", "", List.of(), List.of());

    /** Takes the runner's settings with the chart's defaults. */
    public static Site of(String claim, Runner runner) {
        List<PodVolume> claims = requireNonNullElse(runner.volumes(), List.<PodVolume>of()).stream()
                .filter(volume -> volume.persistentVolumeClaim() != null)
                .toList();
        List<PodVolume.Mount> mounts = requireNonNullElse(runner.volumeMounts(), List.of());
        return new Site(
                        claim,
                        requireNonNull(runner.image()),
                        Digest.of(Json.write(environmentOf(runner))),
                        claims,
                        mounts)
                .retaining(any -> true);
    }

    /** The runner's settings that can change a result. */
    static ObjectNode environmentOf(Runner runner) {
        return Json.MAPPER.<ObjectNode>valueToTree(runner).retain("image", "env", "envFrom", "volumes", "volumeMounts");
    }

    /** The same with only some of its claims, and only their mounts. */
    public Site retaining(Predicate<String> claimName) {
        List<PodVolume> kept = claims.stream()
                .filter(volume -> claimName.test(
                        requireNonNull(volume.persistentVolumeClaim()).claimName()))
                .toList();
        return new Site(
                claim,
                image,
                environment,
                kept,
                mounts.stream()
                        .filter(mount ->
                                kept.stream().anyMatch(volume -> volume.name().equals(mount.name())))
                        .toList());
    }

    /** The same on another shared volume. */
    Site on(String otherClaim) {
        return new Site(otherClaim, image, environment, claims, mounts);
    }
}
