package dev.dataflow.bench;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.stream.Stream;

/** A folder that holds an engine's inputs and outputs for as long as one workload is measured. */
record Workspace(Path folder) implements Closeable {
    /** Pods run as another user, whatever the umask is here. */
    private static final Set<PosixFilePermission> WRITABLE = PosixFilePermissions.fromString("rwxrwxrwx");

    private static final Set<PosixFilePermission> LISTABLE = PosixFilePermissions.fromString("rwxr-xr-x");
    private static final Set<PosixFilePermission> READABLE = PosixFilePermissions.fromString("rw-r--r--");

    static Workspace in(Path parent) throws IOException {
        return new Workspace(Files.setPosixFilePermissions(Folders.createUnique(parent, "bench"), WRITABLE));
    }

    String name() {
        return folder.getFileName().toString();
    }

    Path folderOf(Input input) {
        return folder.resolve(input.name());
    }

    /** Brings an input in by hard links, because a pod cannot follow a symbolic one out of its volume. */
    void add(Input input, Path source) throws IOException {
        try (Stream<Path> paths = Files.walk(source)) {
            for (Path path : paths.toList()) {
                Path target = folderOf(input).resolve(source.relativize(path));
                if (Files.isDirectory(path)) {
                    createShared(target);
                } else {
                    share(linkOrCopy(path, target));
                }
            }
        }
    }

    /** Makes a folder that pods can list. */
    static Path createShared(Path folder) throws IOException {
        return Files.setPosixFilePermissions(Files.createDirectory(folder), LISTABLE);
    }

    /** Lets pods read a file. */
    static Path share(Path file) throws IOException {
        return Files.setPosixFilePermissions(file, READABLE);
    }

    @Override
    public void close() {
        Folders.remove(folder);
    }

    private static Path linkOrCopy(Path source, Path target) throws IOException {
        try {
            return Files.createLink(target, source);
        } catch (IOException | UnsupportedOperationException e) {
            return Files.copy(source, target, StandardCopyOption.COPY_ATTRIBUTES);
        }
    }
}
