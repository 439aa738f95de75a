package dev.dataflow.runner.publish;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Runs attempts on one volume, one file operation at a time, in a seeded order. Some die between two operations. */
final class Interleaving {
    private final Random random;
    private final Semaphore parked = new Semaphore(0);
    private final List<Actor> actors = new ArrayList<>();

    Interleaving(long seed) {
        random = new Random(seed);
    }

    private static final class Killed extends RuntimeException {}

    private final class Actor extends Volume {
        private final Semaphore turn = new Semaphore(0);
        private int operationsLeft = random.nextBoolean() ? random.nextInt(150) : Integer.MAX_VALUE;
        private volatile boolean ended;
        private volatile RuntimeException bug;

        @Override
        protected <T> T perform(Kind kind, Path path, Action<T> operation) throws IOException {
            if (operationsLeft-- <= 0) {
                throw new Killed();
            }
            parked.release();
            turn.acquireUninterruptibly();
            return super.perform(kind, path, operation);
        }
    }

    void start(Consumer<Volume> attempt) {
        Actor actor = new Actor();
        actors.add(actor);
        new Thread(() -> {
                    try {
                        attempt.accept(actor);
                    } catch (Killed | UncheckedIOException | DataflowException failed) {
                        // As with a pod: the next attempt takes over.
                    } catch (RuntimeException e) {
                        actor.bug = e;
                    } finally {
                        actor.ended = true;
                        parked.release();
                    }
                })
                .start();
        parked.acquireUninterruptibly();
    }

    /** Runs until all have ended, and checks something after every operation. */
    void run(Runnable check) {
        while (!actors.isEmpty()) {
            Actor actor = actors.get(random.nextInt(actors.size()));
            // Long bursts freeze the others, like pods on a lost node; short ones make races.
            for (int burst = 1 + random.nextInt(random.nextBoolean() ? 3 : 60); burst > 0 && !actor.ended; burst--) {
                actor.turn.release();
                parked.acquireUninterruptibly();
                check.run();
            }
            if (actor.bug != null) {
                throw actor.bug;
            }
            actors.removeIf(other -> other == actor && actor.ended);
        }
    }
}
