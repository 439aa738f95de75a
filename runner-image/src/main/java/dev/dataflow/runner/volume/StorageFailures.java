package dev.dataflow.runner.volume;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.Map;

/** Tells a volume that cannot serve from one that failed once. */
public final class StorageFailures {
    private static final Map<String, String> REMEDIES = Map.of(
            "No space left on device",
            "the volume is full; free some space or enlarge it",
            "Disk quota exceeded",
            "the volume's quota is used up; free some space or raise it",
            "File name too long",
            "shorten the path, or the values of partitionBy",
            "Read-only file system",
            "the volume is read-only",
            "Permission denied",
            "the runner's user may not use it; check the folder's owner, runner.runAsUser and runner.fsGroup");

    private StorageFailures() {}

    public static Failure of(UncheckedIOException error) {
        IOException cause = requireNonNull(error.getCause());
        String reason = cause instanceof AccessDeniedException
                ? "Permission denied"
                : cause.getClass().getSimpleName();
        boolean bare = cause instanceof FileSystemException system && system.getReason() == null;
        return refine(Failure.of(FailureCode.STORAGE_ERROR, cause.getMessage() + (bare ? ": " + reason : "")));
    }

    /** A storage error that no retry cures becomes the user's to mend. */
    public static Failure refine(Failure failure) {
        return REMEDIES.entrySet().stream()
                .filter(remedy -> failure.code() == FailureCode.STORAGE_ERROR
                        && failure.detail().contains(remedy.getKey()))
                .findFirst()
                .map(remedy -> new Failure(
                        FailureCode.VOLUME_UNUSABLE,
                        failure.step(),
                        failure.detail() + " (" + remedy.getValue() + ")",
                        null))
                .orElse(failure);
    }
}
