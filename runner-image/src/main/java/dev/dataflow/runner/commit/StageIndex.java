package dev.dataflow.runner.commit;

import static java.util.stream.Collectors.joining;

import dev.dataflow.model.Digest;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The manifests of all of a stage's tasks, in order. Its first reader commits it, so the others open one file.
 *
 * @param lineage that of its tasks, with the stage's own digest
 */
public record StageIndex(List<Manifest> tasks, Map<String, String> lineage) {
    public static StageIndex of(StageOutput stage, Scratch scratch, Commits commits) {
        Path name = scratch.index(stage);
        try {
            return commits.find(name, StageIndex.class)
                    .orElseGet(() -> commits.commit(name, build(stage, scratch, commits), StageIndex.class));
        } catch (UncheckedIOException damaged) {
            // It is only a copy of the manifests.
            return build(stage, scratch, commits);
        }
    }

    /** Whether every task of a stage has committed. It only lists folders, from the run's downwards. */
    public static boolean isCommitted(StageOutput stage, Scratch scratch, Volume volume) {
        Map<Path, Set<String>> listed = new HashMap<>();
        return IntStream.range(0, stage.tasks()).allMatch(task -> {
            Path folder = scratch.runFolder();
            for (Path name : folder.relativize(scratch.task(stage, task))) {
                if (!listed.computeIfAbsent(folder, parent -> Set.copyOf(volume.list(parent)))
                        .contains(name.toString())) {
                    return false;
                }
                folder = folder.resolve(name);
            }
            return true;
        });
    }

    private static StageIndex build(StageOutput stage, Scratch scratch, Commits commits) {
        List<Manifest> tasks = new ArrayList<>();
        for (int task = 0; task < stage.tasks(); task++) {
            tasks.add(manifest(new TaskId(stage.stage(), task), scratch.task(stage, task), commits));
        }
        Map<String, String> lineage =
                merge(tasks.stream().map(Manifest::lineage).toList());
        lineage.put(stage.key(), Digest.of(tasks.stream().map(Manifest::commit).collect(joining(","))));
        return new StageIndex(tasks, lineage);
    }

    /** Reads a manifest that is known to be committed. */
    public static Manifest manifest(TaskId task, Path name, Commits commits) {
        try {
            return commits.read(name, Manifest.class);
        } catch (UncheckedIOException e) {
            throw new DataflowException(lost(task, "its manifest cannot be read"));
        }
    }

    /** Puts lineages together, and refuses rows that were computed from two different outputs of one stage. */
    public static Map<String, String> merge(List<Map<String, String>> lineages) {
        Map<String, String> merged = new TreeMap<>();
        for (Map<String, String> lineage : lineages) {
            lineage.forEach((stage, digest) -> {
                if (!merged.computeIfAbsent(stage, absent -> digest).equals(digest)) {
                    throw new DataflowException(
                            FailureCode.LINEAGE_MISMATCH,
                            "its inputs were computed from different outputs of one stage; run the job again");
                }
            });
        }
        return merged;
    }

    public static Failure lost(TaskId task, String why) {
        return new Failure(FailureCode.EXCHANGE_LOST, null, "the output of " + task + " is lost: " + why, task);
    }
}
