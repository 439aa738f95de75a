package dev.dataflow.runner.sink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.plan.StateKeys;
import dev.dataflow.model.spec.Format;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Read;
import dev.dataflow.model.spec.Step;
import dev.dataflow.model.spec.Timed;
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
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves what a pipeline's steps write, and refuses before any work those that could destroy something. */
public final class SinkTargets {
    private SinkTargets() {}

    /** Gives the targets by step. */
    public static Map<String, SinkTarget> resolve(Assignment.Plan plan, DataPaths paths, Path scratchRoot) {
        Map<String, SinkTarget> targets = new LinkedHashMap<>();
        for (PipelineStep step : plan.pipeline().steps()) {
            Write spec = spec(step, plan);
            if (spec != null) {
                SinkTarget target = DataflowException.inStep(step.name(), () -> {
                    try {
                        return resolve(step, spec, plan, paths, scratchRoot.toRealPath());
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

    /** The folder that a stream's checkpoint.path names, if it has one. */
    public static Optional<Path> checkpoints(Assignment.Plan plan, DataPaths paths) {
        return Optional.ofNullable(plan.stream())
                .map(Assignment.Stream::checkpointPath)
                .map(written -> paths.resolve(new Params(plan.pipeline().params()).inPath(written)));
    }

    /** What a step writes. Rows that are set aside are appended, so that no run destroys those of another, or anything else. */
    private static @Nullable Write spec(PipelineStep step, Assignment.Plan plan) {
        if (step.operation() == Operation.WRITE) {
            return step.value(Write.class);
        }
        if (step.operation() == Operation.READ) {
            Read.BadRows badRows = step.value(Read.class).badRows();
            return badRows == null ? null : new Write(badRows.path(), Format.CSV, Write.Mode.APPEND, null, null, null);
        }
        if (plan.stream() == null || !StateKeys.isKeptBy(step, plan.pipeline())) {
            return null;
        }
        // Steps that share a folder each get one of their own in it, since their rows have different columns.
        Function<PipelineStep, String> folder = late -> lateRows(late, plan.pipeline())
                .orElse("late-rows/" + requireNonNull(plan.stream()).name());
        long sharing = plan.pipeline().steps().stream()
                .filter(other -> StateKeys.isKeptBy(other, plan.pipeline())
                        && folder.apply(other).equals(folder.apply(step)))
                .count();
        return new Write(
                folder.apply(step) + (sharing > 1 ? "/" + step.name() : ""),
                Format.PARQUET,
                Write.Mode.APPEND,
                null,
                null,
                null);
    }

    /** What the nearest source above a step has set. What a sql step reads is not known yet, so above one, any source counts. */
    private static Optional<String> lateRows(PipelineStep step, Pipeline pipeline) {
        List<PipelineStep> above = pipeline.upTo(step);
        boolean unknown = above.stream().anyMatch(other -> other.operation() == Operation.SQL);
        return Stream.concat(above.stream(), unknown ? pipeline.steps().stream() : Stream.empty())
                .flatMap(other ->
                        Stream.ofNullable(other.value(Object.class) instanceof Timed source ? source.lateRows() : null))
                .findFirst();
    }

    private static SinkTarget resolve(
            PipelineStep step, Write spec, Assignment.Plan plan, DataPaths paths, Path scratchRoot) throws IOException {
        Params params = new Params(plan.pipeline().params());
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
                switch (step.operation()) {
                    case WRITE -> SinkTarget.Holds.ROWS;
                    case READ -> SinkTarget.Holds.BAD_ROWS;
                    default -> SinkTarget.Holds.LATE_ROWS;
                },
                plan.stream() != null);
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
            objection = "is in or holds " + Scratch.FOLDER + ", where jobs keep their scratch files and checkpoints";
        } else if (spec.path().matches("(?s).*[*?].*")) {
            objection = "is a glob; write makes one folder";
        } else if (checkpoints(plan, paths)
                .filter(path -> path.startsWith(written) || written.startsWith(path))
                .isPresent()) {
            objection = "overlaps checkpoint.path; give each a folder of its own";
        } else if (isWatched(folder.resolve("part-00000" + target.extension()), plan.pipeline(), paths)) {
            objection = "would be read by the stream itself, again and again; write outside the path that it watches";
        } else if (target.holds() == SinkTarget.Holds.BAD_ROWS
                && wouldRead(step.value(Read.class), params, paths, folder.resolve("part-00000.csv"))) {
            objection =
                    "would be read by this step's next run; set badRows.path outside path, or start its name with _";
        }
        if (objection != null) {
            throw new DataflowException(target.refusal(objection));
        }
        return target;
    }

    /** Whether a stream would read a file, given by its real path, if that existed. */
    public static boolean isWatched(Path file, Pipeline pipeline, DataPaths paths) {
        return pipeline.steps().stream()
                .map(PipelineStep::spec)
                .filter(Step::unbounded)
                .flatMap(step -> Stream.ofNullable(step.read()))
                .anyMatch(read -> wouldRead(read, new Params(pipeline.params()), paths, file));
    }

    private static boolean wouldRead(Read read, Params params, DataPaths paths, Path file) {
        try {
            return Listing.wouldFind(params.inPath(read.path()), paths, file);
        } catch (IOException e) {
            throw new DataflowException(StorageFailures.of(new UncheckedIOException(e)));
        }
    }

    private static void refuseOverlap(SinkTarget target, SinkTarget other) {
        Path folder = Path.of(target.folder());
        if (folder.startsWith(other.folder()) || Path.of(other.folder()).startsWith(folder)) {
            throw new DataflowException(
                    target.refusal("overlaps " + other.spec().path() + ", which step " + other.step() + " writes"));
        }
    }
}
