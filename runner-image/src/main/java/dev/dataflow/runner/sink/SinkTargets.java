package dev.dataflow.runner.sink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.spec.Format;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Read;
import dev.dataflow.model.spec.Write;
import dev.dataflow.runner.source.file.Listing;
import dev.dataflow.runner.step.Params;
import dev.dataflow.runner.volume.DataPaths;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.StorageFailures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Resolves what a pipeline's steps write, and refuses before any work those that could destroy something. */
public final class SinkTargets {
    private SinkTargets() {}

    /** Gives the targets by step. */
    public static Map<String, SinkTarget> resolve(Pipeline pipeline, DataPaths paths, Path scratchRoot) {
        Map<String, SinkTarget> targets = new LinkedHashMap<>();
        for (PipelineStep step : pipeline.steps()) {
            Write spec = spec(step);
            if (spec != null) {
                SinkTarget target = DataflowException.inStep(step.name(), () -> {
                    try {
                        return resolve(step, spec, new Params(pipeline.params()), paths, scratchRoot.toRealPath());
                    } catch (IOException e) {
                        throw new DataflowException(StorageFailures.of(new UncheckedIOException(e)));
                    }
                });
                targets.values().forEach(other -> refuseOverlap(target, other));
                targets.put(step.name(), target);
            }
        }
        return targets;
    }

    /** What a step writes. Bad rows are appended, so that no run destroys those of another, or anything else. */
    private static @Nullable Write spec(PipelineStep step) {
        if (step.operation() == Operation.WRITE) {
            return step.value(Write.class);
        }
        Read.BadRows badRows =
                step.operation() == Operation.READ ? step.value(Read.class).badRows() : null;
        return badRows == null ? null : new Write(badRows.path(), Format.CSV, Write.Mode.APPEND, null, null, null);
    }

    private static SinkTarget resolve(PipelineStep step, Write spec, Params params, DataPaths paths, Path scratchRoot)
            throws IOException {
        Path written = paths.resolve(params.inPath(spec.path()));
        Path existing = written;
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        Path real = existing.toRealPath();
        Path folder = real.resolve(existing.relativize(written));
        Path parent = folder.equals(real) ? requireNonNullElse(real.getParent(), real) : real;
        boolean besideScratch = Files.getFileStore(parent).equals(Files.getFileStore(scratchRoot));
        SinkTarget target = new SinkTarget(
                step.name(),
                spec,
                folder.toString(),
                (besideScratch ? scratchRoot : parent).toString(),
                step.operation() == Operation.READ);
        List<Path> volumes = new ArrayList<>(paths.mounts());
        volumes.add(paths.root().toRealPath());
        String objection = null;
        if (!Files.isDirectory(real) || (Files.isSymbolicLink(written) && !Files.exists(written))) {
            objection = "cannot be a folder, since " + paths.show(Files.isDirectory(real) ? written : existing)
                    + " is a file";
        } else if (volumes.stream().anyMatch(root -> root.startsWith(folder))
                || !Files.getFileStore(real).equals(Files.getFileStore(parent))) {
            objection = "is or holds the root of a volume; write to a folder in it";
        } else if (volumes.stream().noneMatch(folder::startsWith)) {
            objection = "leads out of its volume through a link";
        } else if ((folder + "/").contains("/" + Scratch.FOLDER + "/")
                || Files.exists(folder.resolve(Scratch.FOLDER))) {
            objection = "is in or holds " + Scratch.FOLDER + ", where jobs keep their scratch files";
        } else if (spec.path().matches("(?s).*[*?].*")) {
            objection = "is a glob; write makes one folder";
        } else if (target.holdsBadRows()
                && Listing.wouldFind(
                        params.inPath(step.value(Read.class).path()), paths, folder.resolve("part-00000.csv"))) {
            objection =
                    "would be read by this step's next run; set badRows.path outside path, or start its name with _";
        }
        if (objection != null) {
            throw new DataflowException(target.refusal(objection));
        }
        return target;
    }

    private static void refuseOverlap(SinkTarget target, SinkTarget other) {
        Path folder = Path.of(target.folder());
        if (folder.startsWith(other.folder()) || Path.of(other.folder()).startsWith(folder)) {
            throw new DataflowException(
                    target.refusal("overlaps " + other.spec().path() + ", which step " + other.step() + " writes"));
        }
    }
}
