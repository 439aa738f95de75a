package dev.dataflow.bench;

import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Whole folders: listing, making and removing them. */
final class Folders {
    private Folders() {}

    /** The files at any depth, by name, without those that engines hide behind a dot or an underscore. */
    static List<Path> dataFiles(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(Files::isRegularFile)
                    .filter(file -> !hidden(folder.relativize(file)))
                    .sorted()
                    .toList();
        }
    }

    /** Makes a folder whose name no other benchmark has, and which is also valid in a Kubernetes name. */
    static Path createUnique(Path parent, String prefix) throws IOException {
        String suffix = UUID.randomUUID().toString().substring(0, 8);
        return Files.createDirectory(Files.createDirectories(parent).resolve(prefix + "-" + suffix));
    }

    /** Only warns of what it cannot remove: a pod's files belong to another user, and the figures still hold. */
    static void remove(Path folder) {
        try {
            if (Files.exists(folder)) {
                MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            System.err.println("Could not remove " + folder + ": " + e.getMessage());
        }
    }

    private static boolean hidden(Path relative) {
        return Streams.stream(relative)
                .map(Path::toString)
                .anyMatch(name -> name.startsWith(".") || name.startsWith("_"));
    }
}
