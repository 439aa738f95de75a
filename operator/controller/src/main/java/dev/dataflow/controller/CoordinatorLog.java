package dev.dataflow.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.model.report.Heartbeat;
import dev.dataflow.model.report.StreamProgress;
import io.fabric8.kubernetes.client.dsl.LogWatch;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows the heartbeats in the log of one stream's coordinator. No method waits for the network.
 *
 * <p>Silence proves nothing, since it is also what a broken connection gives. The coordinator is frozen only if its log,
 * opened anew, still ends with the heartbeat that was first seen long ago.
 */
final class CoordinatorLog {
    static final Duration FROZEN_AFTER = Duration.ofSeconds(30);

    /** After this long without a line, a connection is given up for a new one. */
    private static final Duration SILENCE = Heartbeat.PERIOD.plusSeconds(2);

    /** How long a new connection gets to bring the end of the log, and so the least time between two. */
    private static final Duration REPLAY = Duration.ofSeconds(2);

    /** A heartbeat takes about 50 bytes for each stage. */
    private static final int MAX_LINE_BYTES = 128 << 10;

    private final Function<OutputStream, LogWatch> open;
    private final Executor opener;
    private final Supplier<Instant> clock;
    private final Instant start;
    private @Nullable Connection connection;
    private @Nullable Heartbeat newest;
    private Instant newestSince;
    private boolean closed;

    /** Takes what follows the log from a few lines before its end, and may block. */
    CoordinatorLog(Function<OutputStream, LogWatch> open, Executor opener, Supplier<Instant> clock) {
        this.open = open;
        this.opener = opener;
        this.clock = clock;
        this.start = clock.get();
        this.newestSince = start;
    }

    /** Opens the log, unless it is being read. */
    synchronized void keepOpen() {
        if (!closed && (connection == null || connection.isSpent())) {
            hangUp();
            Connection next = new Connection();
            connection = next;
            opener.execute(next::connect);
        }
    }

    synchronized @Nullable StreamProgress progress() {
        return newest == null ? null : newest.progress();
    }

    synchronized boolean isFrozen() {
        return connection != null
                && connection.last != null
                && connection.last.equals(newest)
                && !connection.opened.isBefore(newestSince.plus(FROZEN_AFTER).minus(SILENCE))
                && hasPassed(REPLAY, connection.opened)
                && hasPassed(FROZEN_AFTER, newestSince);
    }

    /** Whether the end of the log may still be on its way for the first time. */
    synchronized boolean isCatchingUp() {
        return !hasPassed(REPLAY, start) && (connection == null || !connection.ended);
    }

    synchronized void close() {
        closed = true;
        hangUp();
    }

    private void hangUp() {
        if (connection != null) {
            connection.watch.thenAcceptAsync(LogWatch::close, opener).exceptionally(neverOpened -> null);
        }
    }

    private boolean hasPassed(Duration duration, Instant since) {
        return !clock.get().isBefore(since.plus(duration));
    }

    /** One reading of the log. */
    private final class Connection extends OutputStream {
        private final CompletableFuture<LogWatch> watch = new CompletableFuture<>();
        private final ByteArrayOutputStream line = new ByteArrayOutputStream();
        private final Instant opened = clock.get();
        private Instant heard = opened;
        private @Nullable Heartbeat last;
        private volatile boolean ended;

        private void connect() {
            try {
                LogWatch following = open.apply(this);
                following.onClose().thenRun(() -> ended = true);
                watch.complete(following);
            } catch (RuntimeException unreadable) {
                ended = true;
                watch.completeExceptionally(unreadable);
            }
        }

        /** One that is still being opened is not, so that a node that never answers holds only one thread. */
        private boolean isSpent() {
            return watch.isDone() && (ended ? hasPassed(REPLAY, opened) : hasPassed(SILENCE, heard));
        }

        @Override
        public void write(int next) {
            if (next == '\n') {
                Heartbeat.in(line.toString(UTF_8)).ifPresent(this::hear);
                line.reset();
            } else if (line.size() < MAX_LINE_BYTES) {
                line.write(next);
            }
        }

        @Override
        public void write(byte[] bytes, int from, int length) {
            for (int at = from; at < from + length; at++) {
                write(bytes[at]);
            }
        }

        private void hear(Heartbeat heartbeat) {
            synchronized (CoordinatorLog.this) {
                heard = clock.get();
                last = heartbeat;
                if (newest == null || heartbeat.number() > newest.number()) {
                    newest = heartbeat;
                    newestSince = heard;
                }
            }
        }
    }
}
