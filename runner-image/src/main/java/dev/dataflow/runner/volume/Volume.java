package dev.dataflow.runner.volume;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * The file operations that the commit protocol is made of. Each changes the volume in one atomic step, so a test can
 * stop a task between any two. Failures are {@link UncheckedIOException}s.
 *
 * <p>An NFS client remembers for up to a minute that a name was missing. So no operation believes that before it has
 * listed the name's folder.
 */
public class Volume {
    /** What an operation does to its path. */
    protected enum Kind {
        LIST,
        READ,
        CREATE,
        SYNC,
        RENAME,
        REMOVE,
        /** Makes the client ask the server about a name again. */
        LOOK_UP
    }

    /** An operation that may fail as files do. */
    protected interface Action<T> {
        T run() throws IOException;
    }

    /** Runs one operation. */
    protected <T> T perform(Kind kind, Path path, Action<T> operation) throws IOException {
        return operation.run();
    }

    /** The time, in epoch milliseconds, that {@link #pause} lets pass. */
    public long now() {
        return System.currentTimeMillis();
    }

    /** Lets other attempts get on. */
    public void pause(Duration time) {
        LockSupport.parkNanos(time.toNanos());
    }

    /** The sorted names in a folder; none if it is gone. */
    public final List<String> list(Path folder) {
        return unlessGone(Kind.LIST, folder, () -> {
                    try (Stream<Path> entries = Files.list(folder)) {
                        return entries.map(entry -> entry.getFileName().toString())
                                .sorted()
                                .toList();
                    }
                })
                .orElse(List.of());
    }

    public final boolean exists(Path path) {
        return list(requireNonNull(path.getParent()))
                .contains(path.getFileName().toString());
    }

    /** Says whether a path exists, and makes sure that it and its ancestors, as far as they do, are found by name. */
    public final boolean reveal(Path path) {
        if (path.getParent() == null || !exists(path)) {
            return false;
        }
        try {
            // No folder can be linked, so this makes nothing. But like any creation it looks the name up anew, also on
            // a client whose cache a listing does not refresh.
            perform(Kind.LOOK_UP, path, () -> Files.createLink(path, requireNonNull(path.getParent())));
        } catch (IOException expected) {
            // It always fails.
        }
        return true;
    }

    /** A file's size; negative if it is gone. */
    public final long size(Path file) {
        return unlessGone(Kind.READ, file, () -> Files.size(file)).orElse(-1L);
    }

    /** Makes a folder in one that exists, and says whether it is new. */
    public final boolean createFolder(Path folder) {
        return surely(Kind.CREATE, folder, requireNonNull(folder.getParent()), () -> {
            try {
                Files.createDirectory(folder);
                return true;
            } catch (FileAlreadyExistsException e) {
                return false;
            }
        });
    }

    /** Makes the folders that lead from one to another. It never makes the first, so what was cleaned up stays gone. */
    public final Path createFolders(Path existing, Path folder) {
        if (!folder.equals(existing)) {
            createFolders(existing, requireNonNull(folder.getParent()));
            createFolder(folder);
        }
        return folder;
    }

    public final String read(Path file) {
        return surely(Kind.READ, file, file, () -> Files.readString(file));
    }

    /** Writes a file in a folder that nobody else looks at yet, and syncs it. */
    public final void write(Path file, String text) {
        sync(surely(Kind.CREATE, file, requireNonNull(file.getParent()), () -> Files.writeString(file, text)));
    }

    /**
     * Forces a file, or a folder's list of names, to the disk. A full volume may show only here. One that is gone has
     * been used and cleaned up by others.
     */
    public final void sync(Path path) {
        unlessGone(Kind.SYNC, path, () -> {
            try (FileChannel channel = FileChannel.open(path)) {
                channel.force(true);
                return path;
            }
        });
    }

    /** Renames atomically. A folder replaces only an empty folder, which is what makes the first attempt win. */
    public void rename(Path from, Path to) {
        surely(Kind.RENAME, from, from, () -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE));
    }

    /** Renames, and says whether the source is gone from its place: NFS may report a failure after it succeeded. */
    public final boolean tryRename(Path from, Path to, BooleanSupplier failureIsExpected) {
        try {
            rename(from, to);
            return true;
        } catch (UncheckedIOException e) {
            if (!exists(from)) {
                return true;
            }
            if (failureIsExpected.getAsBoolean()) {
                return false;
            }
            throw e;
        }
    }

    /** Removes a file or an empty folder, and says whether it is gone. */
    public final boolean remove(Path path) {
        return unlessGone(Kind.REMOVE, path, () -> {
                    try {
                        Files.delete(path);
                        return true;
                    } catch (DirectoryNotEmptyException e) {
                        return false;
                    }
                })
                .orElse(true);
    }

    /** Removes a tree without following links, even while a dying task still adds to it. */
    public final void removeTree(Path path) {
        for (int round = 0; !remove(path); round++) {
            if (round == 20) {
                throw new UncheckedIOException(new DirectoryNotEmptyException(path.toString()));
            }
            list(path).forEach(name -> removeTree(path.resolve(name)));
        }
    }

    private <T> Optional<T> unlessGone(Kind kind, Path path, Action<T> operation) {
        try {
            return Optional.of(surely(kind, path, path, operation));
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof NoSuchFileException) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Runs an operation, and once more if what it needs was only thought to be missing. */
    private <T> T surely(Kind kind, Path path, Path needed, Action<T> operation) {
        try {
            try {
                return perform(kind, path, operation);
            } catch (NoSuchFileException missing) {
                if (!reveal(needed)) {
                    throw missing;
                }
                return perform(kind, path, operation);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
