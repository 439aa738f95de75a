package dev.dataflow.runner.sink;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Format;
import dev.dataflow.model.spec.Write;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A write step, with its paths resolved.
 *
 * @param folder the real path of what it writes
 * @param stagingRoot the folder on the same volume whose {@code .dataflow} holds its files until they are published
 */
public record SinkTarget(String step, Write spec, String folder, String stagingRoot) {
    public Format format() {
        return requireNonNullElse(spec.format(), Format.PARQUET);
    }

    public boolean overwrites() {
        return spec.mode() == Write.Mode.OVERWRITE;
    }

    public Path staging(Scratch scratch) {
        return scratch.under(Path.of(stagingRoot)).staging(step);
    }

    /** Whether a folder has an entry that a reader would not skip. */
    public static boolean holdsData(Path folder, Volume volume) {
        return volume.list(folder).stream().anyMatch(name -> !name.startsWith(".") && !name.startsWith("_"));
    }

    /** Refuses to go on if the folder cannot be written, or its data would be lost against the step's mode. */
    public void check(boolean hasRows, Volume volume) {
        // Publishing renames the folder itself, which takes the right to write to it and to its parent.
        if (!Stream.iterate(Path.of(folder), Objects::nonNull, Path::getParent)
                .filter(Files::exists)
                .limit(Files.exists(Path.of(folder)) ? 2 : 1)
                .allMatch(Files::isWritable)) {
            throw new DataflowException(
                    refusal("cannot be written: its volume is read-only, or the runner's user lacks permission"));
        }
        if (!holdsData(Path.of(folder), volume)) {
            return;
        }
        if (!overwrites()) {
            throw new DataflowException(conflict());
        }
        if (!hasRows && !Objects.equals(spec.allowEmpty(), true)) {
            throw new DataflowException(refusal(
                    "holds data, and the job has no rows to replace it with; if that is right, set allowEmpty: true"));
        }
    }

    public Failure conflict() {
        return refusal("already holds data; to replace it, set mode: overwrite");
    }

    Failure refusal(String why) {
        return Failure.of(FailureCode.OUTPUT_REFUSED, spec.path() + " " + why).inStep(step);
    }
}
