package dev.dataflow.cli.simulation;

import dev.dataflow.model.report.Report;
import dev.dataflow.runner.task.Attempt;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/**
 * One attempt on a thread that runs only when it is given file operations to spend. It sees the volume as its node's
 * NFS client does: missing names stay missing for a while, and a rename may report a failure after it succeeded.
 */
final class SimulatedProcess extends Volume {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        return thread;
    });

    private final Semaphore turn = new Semaphore(0);
    private final Semaphore parked = new Semaphore(0);
    private final World world;
    private final Cache cache;
    private final Set<Path> thoughtMissing;
    private final Saboteur saboteur;
    private int operations;
    private boolean killed;

    /** After how many more operations on checkpoints and sinks it halts, to be struck; negative if it never does. */
    private int untilAmbush = -1;

    private long changesAtPause = -1;
    private long idleUntil;

    Attempt attempt;
    Report report;
    boolean ended;
    boolean waiting;

    private static final class Killed extends RuntimeException {
        Killed() {
            super(null, null, false, false);
        }
    }

    /** What a node remembers. */
    record Cache(Set<Path> missing, Map<Path, List<String>> listings) {
        Cache() {
            this(new HashSet<>(), new HashMap<>());
        }
    }

    SimulatedProcess(World world, int node) {
        this.world = world;
        this.cache = world.caches.get(node);
        this.thoughtMissing = cache.missing();
        this.saboteur = new Saboteur(world.sabotage, cache.listings());
    }

    void start(Attempt work) {
        attempt = work;
        THREADS.execute(() -> {
            try {
                Report result = work.run(error -> world.bug = killed ? world.bug : error);
                report = killed ? null : result;
            } catch (Killed dead) {
                // It leaves no report.
            } catch (RuntimeException | Error error) {
                world.bug = error;
            }
            ended = true;
            parked.release();
        });
        parked.acquireUninterruptibly();
    }

    void run(int count) {
        if (world.now >= idleUntil || world.changes != changesAtPause) {
            resume(count);
        }
        if (world.bug != null) {
            throw new AssertionError("an attempt met a bug", world.bug);
        }
    }

    void kill() {
        killed = true;
        resume(0);
    }

    private void resume(int count) {
        if (!ended) {
            operations = count;
            turn.release();
            parked.acquireUninterruptibly();
        }
    }

    void ambush() {
        untilAmbush = 1 + world.random.nextInt(world.oneIn(3) ? 8 : 50);
    }

    boolean isAmbushed() {
        return untilAmbush == 0;
    }

    @Override
    public long now() {
        return world.now;
    }

    @Override
    public void pause(Duration time) {
        waiting = true;
        operations = 0;
        // Looking again at a volume that has not changed would take most of the simulation's time.
        idleUntil = world.changes == changesAtPause ? world.now + 1000 : 0;
        changesAtPause = world.changes;
    }

    @Override
    public void rename(Path from, Path to) {
        saboteur.beforeRename(to);
        super.rename(from, to);
        thoughtMissing.remove(to);
        saboteur.renamed(from, to);
        world.renamed(from, to);
        if (world.oneIn(100)) {
            throw new UncheckedIOException(new NoSuchFileException(from.toString()));
        }
    }

    @Override
    protected <T> T perform(Kind kind, Path path, Action<T> operation) throws IOException {
        if (!path.startsWith(world.root)) {
            // It is free, so that a seed tells the same story however deep its folder lies.
            return operation.run();
        }
        awaitTurn(path);
        waiting &= kind == Kind.LIST;
        if (kind == Kind.CREATE || kind == Kind.LOOK_UP) {
            thoughtMissing.remove(path);
        }
        if (kind == Kind.CREATE || kind == Kind.RENAME || kind == Kind.REMOVE) {
            world.changes++;
            saboteur.beforeChange(path, kind == Kind.CREATE);
        }
        for (Path name = path; name != null; name = name.getParent()) {
            if (thoughtMissing.contains(name)) {
                throw new NoSuchFileException(path.toString());
            }
        }
        try {
            T result = kind == Kind.SYNC ? (T) path : operation.run();
            return kind == Kind.LIST ? (T) saboteur.listed(path, (List<String>) result) : result;
        } catch (NoSuchFileException e) {
            Stream.iterate(path, Path::getParent)
                    .takeWhile(name -> !name.toFile().exists())
                    .reduce((lower, higher) -> higher)
                    .ifPresent(thoughtMissing::add);
            throw e;
        }
    }

    private void awaitTurn(Path path) {
        if (untilAmbush > 0 && path.toString().matches(".*/(checkpoints|sink-).*") && --untilAmbush == 0) {
            operations = 0;
        }
        if (!killed && operations <= 0) {
            parked.release();
            turn.acquireUninterruptibly();
        }
        operations--;
        if (killed) {
            throw new Killed();
        }
    }
}
