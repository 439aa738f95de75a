package dev.dataflow.bench;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** The inputs of one scale factor, each generated once. An input's folder is either complete or absent. */
record DataCache(Path root, double scale) {
    static DataCache ofUser(double scale) {
        Path caches = Machine.pathInVariable("XDG_CACHE_HOME")
                .orElseGet(() -> Machine.pathInVariable("HOME")
                        .orElse(Path.of(System.getProperty("user.home")))
                        .resolve(".cache"));
        return new DataCache(caches.resolve("dataflow-bench"), scale);
    }

    String scaleName() {
        return BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    }

    Path folderOf(Input input) throws IOException, InterruptedException {
        Path tables = root.resolve("sf" + scaleName());
        Path folder = tables.resolve(input.name());
        if (Files.isDirectory(folder)) {
            return folder;
        }
        System.err.println("Generating " + folder);
        Path draft = Folders.createUnique(tables, ".draft");
        try {
            input.generate(draft, this);
            for (Path file : Folders.dataFiles(draft)) {
                sync(file);
            }
            publish(draft, folder);
        } finally {
            Folders.remove(draft);
        }
        return folder;
    }

    /** Otherwise a crash could leave short files under the final name, and the disk would be busy in the first run. */
    private static void sync(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }

    private static void publish(Path draft, Path folder) throws IOException {
        try {
            Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            // Another benchmark may have made the same data first.
            if (!Files.isDirectory(folder)) {
                throw e;
            }
        }
    }
}
