package dev.dataflow.runner.sink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dataflow.model.Digest;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Format;
import dev.dataflow.model.spec.Write;
import dev.dataflow.runner.volume.DataPaths;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A write step, with its paths resolved.
 *
 * @param folder the real path of what it writes
 * @param stagingRoot the folder on the same volume whose {@code .dataflow} holds its files until they are published
 * @param streams whether it gets files at each checkpoint, and its mode only says what it may hold before the first
 */
public record SinkTarget(String step, Write spec, String folder, String stagingRoot, Holds holds, boolean streams) {
    /** The marker of a folder that has all its files. */
    public static final String SUCCESS = "_SUCCESS";

    /** Whose rows a sink takes. */
    public enum Holds {
        /** A write step's. */
        ROWS,
        /** Those that a read step cannot read. */
        BAD_ROWS,
        /** Those that come to a step of a stream after their time has closed. */
        LATE_ROWS
    }

    public SinkTarget(String step, Write spec, String folder, String stagingRoot) {
        this(step, spec, folder, stagingRoot, Holds.ROWS, false);
    }

    public Format format() {
        return requireNonNullElse(spec.format(), Format.PARQUET);
    }

    public Write.Mode mode() {
        return requireNonNullElse(spec.mode(), Write.Mode.CREATE);
    }

    /** Whether files that the folder holds may stay beside the new ones. */
    boolean keepsFiles() {
        return streams || mode() == Write.Mode.APPEND || mode() == Write.Mode.OVERWRITE_PARTITIONS;
    }

    /** Of the sink's files, with its dot. Parquet compresses inside the file. */
    String extension() {
        Write.Compression outside = format() == Format.PARQUET ? null : spec.compression();
        return "." + FileFormat.of(format()).extension()
                + (outside == Write.Compression.GZIP ? ".gz" : "")
                + (outside == Write.Compression.ZSTD ? ".zst" : "");
    }

    /** Refuses to add to data that is laid out differently, since the two would not read as one table. */
    public void checkLayout(List<String> partitionBy, Volume volume) {
        if (!keepsFiles()) {
            return;
        }
        Path path = Path.of(folder);
        while (Files.isDirectory(path)) {
            Optional<String> first = volume.list(path).stream()
                    .filter(name -> !DataPaths.isHidden(name))
                    .findFirst();
            if (first.isEmpty()) {
                return;
            }
            path = path.resolve(first.get());
        }
        String sample = Path.of(folder).relativize(path).toString();
        String layout = partitionBy.stream()
                .map(key -> Pattern.quote(SinkFiles.escape(key)) + "=[^/]*/")
                .collect(joining());
        if (!sample.isEmpty()
                && !sample.matches(
                        "(?i)" + layout + "[^/]*\\." + FileFormat.of(format()).extension() + "(\\.\\w+)?")) {
            throw new DataflowException(mismatch("holds " + sample + ", which has another format or partitionBy"));
        }
    }

    public Path staging(Scratch scratch) {
        return scratch.under(Path.of(stagingRoot)).staging(step);
    }

    /** Whether a folder has an entry that a reader would not skip. */
    public static boolean holdsData(Path folder, Volume volume) {
        return !volume.list(folder).stream().allMatch(DataPaths::isHidden);
    }

    /** The start of the names of a task's files. They sort as the tasks do, and so keep a sort's order. Appended ones differ from those of every other run. */
    public String stem(Scratch scratch, int task) {
        String run = mode() == Write.Mode.APPEND
                ? "-" + Digest.of(scratch.job() + "/" + scratch.run()).substring(0, 16)
                : "";
        return String.format(Locale.ROOT, "part%s-%05d", run, task);
    }

    /** Says that a stream has ended. */
    public void markWhole(Volume volume) {
        Path path = Path.of(folder);
        volume.write(volume.createFolders(requireNonNull(path.getRoot()), path).resolve(SUCCESS), "");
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
        // Only its checkpoint tells whether the files are the stream's own.
        if (!streams) {
            checkMode(hasRows, volume);
        }
    }

    public void checkMode(boolean hasRows, Volume volume) {
        if (!holdsData(Path.of(folder), volume)) {
            return;
        }
        if (mode() == Write.Mode.CREATE) {
            throw new DataflowException(conflict());
        }
        if (mode() == Write.Mode.OVERWRITE && !hasRows && !Objects.equals(spec.allowEmpty(), true)) {
            throw new DataflowException(refusal(
                    "holds data, and the job has no rows to replace it with; if that is right, set allowEmpty: true"));
        }
    }

    public Failure conflict() {
        return refusal(
                streams
                        ? "already holds data, and no checkpoint says that it is this stream's; empty it, or set mode to append"
                        : "already holds data; set mode to overwrite, overwritePartitions or append");
    }

    /** The refusal to add to a folder whose files differ from the new ones. */
    Failure mismatch(String how) {
        return refusal(how
                + switch (holds) {
                    case ROWS ->
                        streams ? "; match those, or write to another folder" : "; match those, or use mode: overwrite";
                    case BAD_ROWS -> "; give badRows a folder of its own";
                    case LATE_ROWS -> "; give lateRows a folder of its own";
                });
    }

    Failure refusal(String why) {
        return Failure.of(FailureCode.OUTPUT_REFUSED, spec.path() + " " + why).inStep(step);
    }
}
