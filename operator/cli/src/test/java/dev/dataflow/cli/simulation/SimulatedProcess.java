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
import java.util.Map;
import java.util.Random;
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
    private final Cache cache;
    private final Set<Path> thoughtMissing;
    private final Random random;
    private final Sabotage sabotage;
    private int operations;
    private boolean killed;

    Attempt attempt;
    Report report;
    boolean ended;
    boolean waiting;
    Throwable bug;

    private static final class Killed extends RuntimeException {
        Killed() {
            super(null, null, false, false);
        }
    }

    /** What a node remembers. */
    record Cache(Set<Path> missing, Map<Path, Object> listings) {
        Cache() {
            this(new HashSet<>(), new HashMap<>());
        }
    }

    SimulatedProcess(Cache cache, Random random, Sabotage sabotage) {
        this.cache = cache;
        this.thoughtMissing = cache.missing();
        this.random = random;
        this.sabotage = sabotage;
    }

    void start(Attempt work) {
        attempt = work;
        THREADS.execute(() -> {
            try {
                Report result = work.run(error -> bug = killed ? null : error);
                report = killed ? null : result;
            } catch (Killed dead) {
                // It leaves no report.
            } catch (RuntimeException | Error error) {
                bug = error;
            }
            ended = true;
            parked.release();
        });
        parked.acquireUninterruptibly();
    }

    void run(int count) {
        if (!ended) {
            operations = count;

            turn.release();
            parked.acquireUninterruptibly();
        }
        if (bug != null) {
            throw new AssertionError("an attempt met a bug", bug);
        }
    }

    void kill() {
        killed = true;
        run(0);
    }

    @Override
    public void pause(Duration time) {
        waiting = true;
        operations = 0;
    }

    @Override
    public void rename(Path from, Path to) {
        if (sabotage == Sabotage.LAST_ATTEMPT_WINS && to.toString().matches(".*/(stage-.*|program|decision-.*)")) {
            new Volume().removeTree(to);
        }
        super.rename(from, to);
        thoughtMissing.remove(to);
        cache.listings().remove(to.getParent());
        if (random.nextInt(100) == 0) {
            throw new UncheckedIOException(new NoSuchFileException(from.toString()));
        }
    }

    @Override
    protected <T> T perform(Kind kind, Path path, Action<T> operation) throws IOException {
        if (!killed && operations <= 0) {
            parked.release();
            turn.acquireUninterruptibly();
        }
        operations--;
        if (killed) {
            throw new Killed();
        }
        waiting &= kind == Kind.LIST;
        if (kind == Kind.CREATE || kind == Kind.LOOK_UP) {
            thoughtMissing.remove(path);
        }
        if (kind == Kind.CREATE || kind == Kind.RENAME || kind == Kind.REMOVE) {
            cache.listings().keySet().removeIf(folder -> folder.startsWith(path.getParent()));
        }
        if (kind == Kind.LIST && cache.listings().containsKey(path)) {
            return (T) cache.listings().get(path);
        }
        for (Path name = path; name != null; name = name.getParent()) {
            if (thoughtMissing.contains(name)) {
                throw new NoSuchFileException(path.toString());
            }
        }
        try {
            T result = kind == Kind.SYNC ? (T) path : operation.run();
            if (kind == Kind.LIST && sabotage == Sabotage.ABSENCE_IS_BELIEVED) {
                cache.listings().put(path, result);
            }
            return result;
        } catch (NoSuchFileException e) {
            Stream.iterate(path, Path::getParent)
                    .takeWhile(name -> !name.toFile().exists())
                    .reduce((lower, higher) -> higher)
                    .ifPresent(thoughtMissing::add);
            throw e;
        }
    }
}
