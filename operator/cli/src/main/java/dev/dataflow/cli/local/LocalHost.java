package dev.dataflow.cli.local;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.report.StreamProgress;
import dev.dataflow.runner.commit.Commits;
import dev.dataflow.runner.duckdb.Budget;
import dev.dataflow.runner.task.Attempt;
import dev.dataflow.runner.task.DuckDbEngine;
import dev.dataflow.runner.task.Host;
import dev.dataflow.runner.volume.DataPaths;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.StorageFailures;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * A run's place on this machine. A run holds a lock on a file beside its scratch folder, so that a later run can tell
 * when it was killed, and settle and remove what it left.
 */
public final class LocalHost {
    private static final String PREFIX = "local-";
    private static final String LOCK = ".lock";

    /** Closing any channel of a file drops all of this process's locks on it, so it must not probe its own. */
    private static final Set<String> OWN_JOBS = ConcurrentHashMap.newKeySet();

    private static final Volume VOLUME = new Volume();

    private final DataPaths paths;
    private final Path scratchRoot;
    private final String job;
    private final FileChannel lock;
    private final PrintWriter err;

    private LocalHost(DataPaths paths, Path scratchRoot, String job, FileChannel lock, PrintWriter err) {
        this.paths = paths;
        this.scratchRoot = scratchRoot;
        this.job = job;
        this.lock = lock;
        this.err = err;
    }

    static LocalHost open(DataPaths paths, PrintWriter err) {
        try {
            // A job may read a folder that it cannot write to.
            Path root = Files.isWritable(paths.root()) ? paths.root() : Files.createTempDirectory("dataflow-");
            String job = PREFIX + Commits.newId();
            OWN_JOBS.add(job);
            LocalHost host = new LocalHost(paths, root, job, lock(root.resolve(Scratch.FOLDER), job), err);
            host.sweep();
            return host;
        } catch (IOException e) {
            throw new DataflowException(StorageFailures.of(new UncheckedIOException(e)));
        }
    }

    /** The file gets its name only once it is locked, so no sweep can take a starting run for a dead one. */
    private static FileChannel lock(Path folder, String job) throws IOException {
        while (true) {
            Path unnamed = Files.createDirectories(folder).resolve(job + ".new");
            try {
                FileChannel channel =
                        FileChannel.open(unnamed, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
                channel.lock();
                Files.move(unnamed, folder.resolve(job + LOCK));
                return channel;
            } catch (NoSuchFileException removed) {
                // A run that was just ending took the empty folder away.
            }
        }
    }

    private void sweep() throws IOException {
        Path folder = scratchRoot.resolve(Scratch.FOLDER);
        for (String name : VOLUME.list(folder)) {
            String other = name.replace(LOCK, "");
            if (name.startsWith(PREFIX) && name.endsWith(LOCK) && OWN_JOBS.add(other)) {
                try (FileChannel channel = FileChannel.open(folder.resolve(name), StandardOpenOption.WRITE)) {
                    if (channel.tryLock() != null) {
                        new LocalHost(paths, scratchRoot, other, channel, err).cleanUp();
                    }
                } catch (NoSuchFileException | AccessDeniedException notOurs) {
                    // It has ended, or it is another user's.
                } finally {
                    OWN_JOBS.remove(other);
                }
            }
        }
    }

    /** An attempt at a task of the run, which shares the machine's memory with others. */
    Attempt attempt(Assignment.Work work, int sharing, Consumer<StreamProgress> listener) {
        List<String> mounts = paths.mounts().stream().map(Path::toString).toList();
        return new Attempt(
                new Host(paths.root(), scratchRoot, VOLUME, listener),
                new DuckDbEngine(VOLUME, Budget.share(sharing), () -> {}),
                new Assignment(Assignment.VERSION, job, 1, job, mounts, work));
    }

    void cleanUp() {
        Path folder = scratchRoot.resolve(Scratch.FOLDER);
        try (lock) {
            if (attempt(new Assignment.Cleanup(Assignment.Cleanup.Scope.ALL, List.of(), List.of()), 1, progress -> {})
                            .run(bug -> bug.printStackTrace(err))
                    instanceof Report.Failed failed) {
                err.println("warning: " + folder.resolve(job) + " is left for the next run to settle: "
                        + failed.failure().message());
                return;
            }
            VOLUME.remove(folder.resolve(job + LOCK));
            if (VOLUME.remove(folder) && !scratchRoot.equals(paths.root())) {
                VOLUME.remove(scratchRoot);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            OWN_JOBS.remove(job);
        }
    }
}
