package dev.dataflow.runner.volume;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/**
 * Resolves the paths that users write.
 *
 * @param root where relative paths start
 * @param mounts the other volumes, in which absolute paths must lie
 */
public record DataPaths(Path root, List<Path> mounts) {
    /** What stands for NULL in the name of a {@code key=value} folder. */
    public static final String NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";
    /** Resolves a path, which may hold glob characters, and refuses one that leaves its volume. */
    public Path resolve(String written) {
        if (written.matches("(?s)[a-zA-Z][a-zA-Z0-9+.-]*://.*")) {
            throw refused(written, "is a URL; only files on a volume can be read and written");
        }
        if (written.indexOf(0) >= 0 || written.contains("\\")) {
            throw refused(written, "holds a backslash or a NUL; separate folders with /");
        }
        Path path;
        try {
            path = root.resolve(written).normalize();
        } catch (InvalidPathException e) {
            throw refused(written, "cannot be spelt in the runner's locale; its image needs the locale C.UTF-8");
        }
        if (!Path.of(written).isAbsolute() && !path.startsWith(root)) {
            throw refused(written, "leads out of the data folder");
        }
        if (Path.of(written).isAbsolute() && mounts.stream().noneMatch(path::startsWith)) {
            throw refused(
                    written,
                    "is in none of runner.volumeMounts, Secrets aside; a path on the shared volume is written without the leading /");
        }
        if (!Files.exists(path)) {
            // Another node may have made it, or a folder above it, since this one last looked.
            try {
                new Volume().reveal(path);
            } catch (UncheckedIOException cannotBeListed) {
                // Whoever uses the path says why.
            }
        }
        return path;
    }

    /** Refuses a path that exists, and that links lead out of the volumes. */
    public void requireInside(Path path) throws IOException {
        Path real = path.toRealPath();
        if (!real.equals(path)
                && !real.startsWith(root.toRealPath())
                && mounts.stream().noneMatch(real::startsWith)) {
            throw refused(show(path), "leads out of its volume through a link");
        }
    }

    /** Whether readers skip a file or folder of this name, which is so no data. */
    public static boolean isHidden(String name) {
        return name.startsWith(".") || name.startsWith("_");
    }

    /** A resolved path as its author would write it. */
    public String show(Path path) {
        return path.startsWith(root) ? root.relativize(path).toString() : path.toString();
    }

    private static DataflowException refused(String written, String why) {
        return new DataflowException(FailureCode.INVALID_JOB, "the path " + written + " " + why);
    }
}
