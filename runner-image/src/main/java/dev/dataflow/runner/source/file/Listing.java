package dev.dataflow.runner.source.file;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.volume.DataPaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The files that a path stands for, in the order of their names.
 *
 * @param folder the deepest folder that the path names literally
 */
public record Listing(Path folder, List<InputFile> files) {
    public static Listing of(String written, DataPaths paths) {
        Path path = paths.resolve(written);
        Path folder = existingFolder(path);
        SortedMap<String, InputFile> found = new TreeMap<>();
        Walker walker = (name, file, attributes) -> found.put(name, InputFile.of(name, file, attributes));
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            new Walk(folder, paths, walker).visit(path, List.of());
        } else {
            walk(folder, folder.relativize(path).toString(), paths, walker);
        }
        return new Listing(folder, List.copyOf(found.values()));
    }

    /** Takes what a walk finds. */
    public interface Walker {
        /** Takes a file, with its path under the walk's folder as its name. */
        void file(String name, Path path, BasicFileAttributes attributes) throws IOException;

        /** Those of a folder's children that are to be visited. */
        default List<Path> children(Path folder) throws IOException {
            try (Stream<Path> listed = Files.list(folder)) {
                return listed.toList();
            } catch (UncheckedIOException e) {
                throw requireNonNull(e.getCause());
            }
        }

        /** Whether the walk goes on without a path that cannot be read. */
        default boolean forgives(Path path, IOException error) {
            return false;
        }
    }

    /** Visits what a glob matches under a folder. */
    public static void walk(Path folder, String glob, DataPaths paths, Walker walker) {
        Glob.alternatives(glob).forEach(patterns -> new Walk(folder, paths, walker).visit(folder, patterns));
    }

    /** Whether a path would stand for a file, given by its real path, if that existed. */
    public static boolean wouldFind(String written, DataPaths paths, Path file) throws IOException {
        Path path = paths.resolve(written);
        Path folder = existingFolder(path);
        Path real = folder.toRealPath();
        List<String> names = List.of(real.relativize(file).toString().split("/", -1));
        return file.startsWith(real)
                && Glob.alternatives(folder.relativize(path).toString()).stream()
                        .anyMatch(patterns -> Glob.matches(patterns, names));
    }

    private static Path existingFolder(Path path) {
        Path folder = path;
        while (!Files.isDirectory(folder)) {
            folder = requireNonNull(folder.getParent());
        }
        return folder;
    }

    private static final class Walk {
        private final Path folder;
        private final DataPaths paths;
        private final Walker walker;

        /** The folders that are being walked; a link back to one of them is not followed. */
        private final Set<Path> ancestors = new HashSet<>();

        Walk(Path folder, DataPaths paths, Walker walker) {
            this.walker = walker;
            this.folder = folder;
            this.paths = paths;
        }

        /** Finds what matches the remaining patterns under a path; with none left, all that is there. */
        void visit(Path path, List<String> patterns) {
            try {
                if (!patterns.isEmpty() && !Files.isDirectory(path)) {
                    if (Files.notExists(path)) {
                        walker.forgives(path, new NoSuchFileException(path.toString()));
                    }
                    return;
                }
                BasicFileAttributes attributes =
                        Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                if (attributes.isSymbolicLink() || ancestors.isEmpty()) {
                    paths.requireInside(path);
                    attributes = Files.readAttributes(path, BasicFileAttributes.class);
                }
                if (attributes.isDirectory()) {
                    enter(path, patterns);
                } else if (attributes.isRegularFile()) {
                    walker.file(folder.relativize(path).toString(), path, attributes);
                } else {
                    throw new DataflowException(
                            FailureCode.BAD_DATA, paths.show(path) + " is a pipe or a device; path must match files");
                }
            } catch (IOException e) {
                if (walker.forgives(path, e)) {
                    return;
                }
                throw e instanceof NoSuchFileException
                        ? new DataflowException(
                                FailureCode.INPUT_NOT_FOUND,
                                paths.show(path) + " is a broken link, or has just been removed; leave it out of path")
                        : Folder.unreadable(paths.show(path), e);
            }
        }

        private void enter(Path path, List<String> patterns) throws IOException {
            Path real = path.toRealPath();
            if (!ancestors.add(real)) {
                return;
            }
            try {
                match(walker.children(path).stream().sorted().toList(), patterns);
            } finally {
                ancestors.remove(real);
            }
        }

        private void match(List<Path> children, List<String> patterns) {
            if (patterns.isEmpty()) {
                visible(children).forEach(child -> visit(child, patterns));
                return;
            }
            String pattern = patterns.get(0);
            List<String> rest = patterns.subList(1, patterns.size());
            if (pattern.equals(Glob.ANY_FOLDERS)) {
                match(children, rest);
                if (!rest.isEmpty()) {
                    visible(children).forEach(child -> visit(child, patterns));
                }
                return;
            }
            boolean isLiteral = children.stream().anyMatch(child -> name(child).equals(pattern));
            Predicate<String> matches = isLiteral ? pattern::equals : Glob.matcher(pattern);
            children.stream().filter(child -> matches.test(name(child))).forEach(child -> visit(child, rest));
        }

        private static Stream<Path> visible(List<Path> children) {
            return children.stream().filter(child -> !DataPaths.isHidden(name(child)));
        }

        private static String name(Path child) {
            return String.valueOf(child.getFileName());
        }
    }
}
