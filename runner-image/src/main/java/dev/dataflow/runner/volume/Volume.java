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
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * The file operations that the commit protocol is made of. Each changes the volume in one atomic step, so a test can
 * stop a task between any two. Failures are {@link UncheckedIOException}s.
 */
public class Volume {
    /** An operation that may fail as files do. */
    protected interface Action<T> {
        T run() throws IOException;
    }

    /** Runs one operation. */
    protected <T> T perform(Action<T> operation) {
        try {
            return operation.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The sorted names in a folder; none if it is gone. */
    public final List<String> list(Path folder) {
        return perform(() -> {
            try (Stream<Path> entries = Files.list(folder)) {
                return entries.map(entry -> entry.getFileName().toString())
                        .sorted()
                        .toList();
            } catch (NoSuchFileException gone) {
                return List.of();
            }
        });
    }

    /** Lists the parent rather than asking for the name, since an NFS client would remember the answer "no". */
    public final boolean exists(Path path) {
        return list(requireNonNull(path.getParent()))
                .contains(path.getFileName().toString());
    }

    /** A file's size; negative if it is gone. */
    public final long size(Path file) {
        return perform(() -> {
            try {
                return Files.size(file);
            } catch (NoSuchFileException gone) {
                return -1L;
            }
        });
    }

    /** Makes a folder in one that exists, and says whether it is new. */
    public final boolean createFolder(Path folder) {
        return perform(() -> {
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
        return perform(() -> Files.readString(file));
    }

    /** Writes a file in a folder that nobody else looks at yet, and syncs it. */
    public final void write(Path file, String text) {
        sync(perform(() -> Files.writeString(file, text)));
    }

    /** Forces a file, or a folder's list of names, to the disk. A full volume may show only here. */
    public final void sync(Path path) {
        perform(() -> {
            try (FileChannel channel = FileChannel.open(path)) {
                channel.force(true);
            } catch (NoSuchFileException gone) {
                // Others have already used what was committed, and cleaned up.
            }
            return path;
        });
    }

    /** Renames atomically. A folder replaces only an empty folder, which is what makes the first attempt win. */
    public final void rename(Path from, Path to) {
        perform(() -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE));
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
        return perform(() -> {
            try {
                Files.deleteIfExists(path);
                return true;
            } catch (DirectoryNotEmptyException e) {
                return false;
            }
        });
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
}
