package dev.dataflow.runner.source.watch;

import static java.util.stream.Collectors.toCollection;

import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Listing;
import dev.dataflow.runner.volume.DataPaths;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists a watched path again and again, and passes over most of what has not changed. */
public final class Tree {
    /** A folder can change again within the tick of its time stamp, so it is listed for a while after each change. */
    private static final long WARM_MILLIS = 3000;

    /** A folder does not tell that a file in it was written to, so all are looked at in turn, at this rate. */
    private static final int SWEPT_FILES_PER_MILLI = 4;

    private static final int FOLDERS_PER_MILLI = 5;
    private static final int NAMES_PER_MILLI = 200;
    private final Folder folder;
    private final Path base;
    private final String glob;
    private final DataPaths paths;
    private final Map<Path, Known> folders = new HashMap<>();
    private long names;
    private long listedNames;

    /**
     * What one look has found.
     *
     * @param files all new files, and some of the others
     * @param gone names that were there before, and are no longer
     * @param newest the latest ctime of what was looked at
     */
    record Look(Map<String, Stamp> files, Set<String> gone, long newest) {}

    private static final class Known {
        @Nullable
        Stamp stamp;

        long changedAt;
        long sweepAt = Long.MIN_VALUE;
        Set<String> children = new HashSet<>();
        final Set<Path> subfolders = new HashSet<>();
    }

    /** Takes a glob under the folder; an empty one stands for all that is there. */
    public Tree(Folder folder, String glob, DataPaths paths) {
        this.folder = folder;
        this.base = Path.of(folder.path());
        this.glob = glob;
        this.paths = paths;
    }

    Folder folder() {
        return folder;
    }

    Look look(long now) {
        listedNames = 0;
        Round round = new Round(now);
        if (!Files.exists(base)) {
            paths.resolve(folder.shown());
        }
        Listing.walk(base, glob, paths, round);
        round.gone.removeAll(round.files.keySet());
        return new Look(round.files, round.gone, round.newest);
    }

    /** The least time between two looks that leaves most of it to other work. */
    long restMillis() {
        return folders.size() / FOLDERS_PER_MILLI + listedNames / NAMES_PER_MILLI;
    }

    /** The longest time for which a write to an old file goes unseen. */
    long sweepMillis() {
        return names / SWEPT_FILES_PER_MILLI;
    }

    /**
     * A file's stamp, unless it is gone.
     *
     * @param opens whether to open it first, which makes NFS drop what it has cached
     */
    @Nullable
    Stamp stamp(String name, boolean opens) {
        Path path = base.resolve(name);
        try {
            if (opens) {
                FileChannel.open(path).close();
            }
            return Stamp.of(path);
        } catch (IOException e) {
            if (isGone(path, e)) {
                return null;
            }
            throw Folder.unreadable(paths.show(path), e);
        }
    }

    /** A removal by another node can also show as a stale handle. */
    private static boolean isGone(Path path, IOException error) {
        return error instanceof NoSuchFileException || Files.notExists(path);
    }

    /** A test for files in a folder that seems to have been renamed or linked after a time. They keep their own ctime. */
    Predicate<String> movedAfter(long time) {
        Set<Path> moved = new HashSet<>();
        for (Path path : folders.keySet()) {
            try {
                Stamp stamp = Stamp.of(path, LinkOption.NOFOLLOW_LINKS);
                if (stamp.changed() > time && (stamp.wasPlaced() || Files.isSymbolicLink(path))) {
                    moved.add(path);
                }
            } catch (IOException e) {
                moved.add(path);
            }
        }
        return name -> !moved.isEmpty()
                && Stream.iterate(base.resolve(name), Objects::nonNull, Path::getParent)
                        .anyMatch(moved::contains);
    }

    private final class Round implements Listing.Walker {
        private final long now;
        private final Map<String, Stamp> files = new HashMap<>();
        private final Set<String> gone = new HashSet<>();

        /** A glob can lead to one folder in several ways. */
        private final Map<Path, List<Path>> answers = new HashMap<>();

        private long newest;

        Round(long now) {
            this.now = now;
        }

        @Override
        public List<Path> children(Path path) throws IOException {
            List<Path> children = answers.get(path);
            if (children == null) {
                children = worthVisiting(path);
                answers.put(path, children);
            }
            return children;
        }

        private List<Path> worthVisiting(Path path) throws IOException {
            // Opening it makes NFS drop what it has cached.
            FileChannel.open(path).close();
            Stamp stamp = Stamp.of(path);
            newest = Math.max(newest, stamp.changed());
            Known known = folders.computeIfAbsent(path, added -> new Known());
            Known parent = folders.get(path.getParent());
            if (parent != null) {
                parent.subfolders.add(path);
            }
            boolean sweeps = now >= known.sweepAt || (known.stamp != null && known.stamp.inode() != stamp.inode());
            if (!stamp.equals(known.stamp)) {
                known.changedAt = now;
            } else if (!sweeps && now - known.changedAt > WARM_MILLIS) {
                return List.copyOf(known.subfolders);
            }
            List<Path> listed = Listing.Walker.super.children(path);
            Set<String> before = known.children;
            known.children = listed.stream()
                    .map(child -> String.valueOf(child.getFileName()))
                    .collect(toCollection(HashSet::new));
            known.stamp = stamp;
            names += known.children.size() - before.size();
            listedNames += listed.size();
            before.stream().filter(name -> !known.children.contains(name)).forEach(name -> forget(path.resolve(name)));
            if (sweeps) {
                // Folders take their turns at different times.
                known.sweepAt = now + sweepMillis() * (50 + Math.floorMod(path.hashCode(), 50)) / 100;
            }
            return listed.stream()
                    .filter(child -> sweeps
                            || known.subfolders.contains(child)
                            || !before.contains(String.valueOf(child.getFileName())))
                    .toList();
        }

        @Override
        public void file(String name, Path path, BasicFileAttributes attributes) throws IOException {
            Stamp stamp = Stamp.of(path);
            newest = Math.max(newest, stamp.changed());
            files.put(name, stamp);
        }

        @Override
        public boolean forgives(Path path, IOException error) {
            if (!isGone(path, error)) {
                return false;
            }
            forget(path);
            Known parent = folders.get(path.getParent());
            if (parent != null && parent.children.remove(String.valueOf(path.getFileName()))) {
                names--;
            }
            return true;
        }

        private void forget(Path path) {
            gone.add(base.relativize(path).toString());
            Known known = folders.remove(path);
            if (known != null) {
                names -= known.children.size();
                known.children.forEach(child -> forget(path.resolve(child)));
                Known parent = folders.get(path.getParent());
                if (parent != null) {
                    parent.subfolders.remove(path);
                }
            }
        }
    }
}
