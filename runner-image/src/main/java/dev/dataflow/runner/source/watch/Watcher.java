package dev.dataflow.runner.source.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.source.Source;
import dev.dataflow.runner.source.Unbounded;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.format.Cutter;
import dev.dataflow.runner.source.format.Cutter.Portion;
import dev.dataflow.runner.source.format.Mark;
import dev.dataflow.runner.source.format.Quiet;
import dev.dataflow.runner.source.watch.Tracked.State;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands out the rows of a watched path, oldest file first. It looks for more only when it has none left. */
public final class Watcher implements Unbounded.Enumerator {
    private static final long PAUSED_MILLIS = 2000;

    /** An NFS client may hold back the rest of a line for half as long. */
    private static final long FINISHED_MILLIS = 60_000;

    private static final long ABANDONED_MILLIS = 600_000;

    /** More than any wrong time zone puts between the clocks of a pod and a file server. */
    private static final long SKEW_MILLIS = 2 * 86_400_000L;

    /** Each file costs about as much as so many bytes, which keeps a batch of tiny ones short. */
    private static final long OPENING_BYTES = 32 << 10;

    private static final int BATCH_FILES = 2000;
    private static final int RECHECKED_FILES = 10_000;
    private static final int RECHECKED_AT_ONCE = 32;
    private final Tree tree;
    private final Reader reader;
    private final long intervalMillis;
    private final Ledger ledger = new Ledger();
    private final Changes changes;
    private final Deque<Tracked> queue = new ArrayDeque<>();
    private final Deque<Tracked> unchecked = new ArrayDeque<>();
    private @Nullable Position resumed;
    private @Nullable Long lookedAt;

    /** What a format does for a watcher. */
    public interface Reader {
        /** Like {@link Cutter#cut}. */
        Portion cut(InputFile file, Mark from, long maxBytes, Quiet quiet);

        /** The source of some portions, each of which has a file. */
        Source batch(List<Portion> portions);

        boolean mayGrow();
    }

    public Watcher(Tree tree, Reader reader, long intervalMillis, @Nullable JsonNode position) {
        this.tree = tree;
        this.reader = reader;
        this.intervalMillis = intervalMillis;
        this.changes = new Changes(tree, ledger);
        this.resumed = position == null ? null : Position.of(position);
    }

    @Override
    public Optional<Source> next(long now, long maxBytes) {
        if (queue.isEmpty()
                && (lookedAt == null
                        || now < lookedAt
                        || now - lookedAt >= Math.max(intervalMillis, tree.restMillis()))) {
            look(now);
        }
        recheck();
        List<Portion> portions = new ArrayList<>();
        long left = maxBytes;
        for (int count = 0; count < BATCH_FILES && !queue.isEmpty() && (left > 0 || portions.isEmpty()); count++) {
            Tracked file = queue.remove();

            Portion portion;
            try {
                // A file is cut only if it is too large for a batch, since a whole one is read faster.
                portion = take(file, now, file.stamp.size() <= maxBytes ? maxBytes : Math.max(1, left));
            } catch (DataflowException e) {
                // The portions so far count as read, so they must be handed out before the failure.
                if (portions.isEmpty()) {
                    throw e;
                }
                queue.addFirst(file);
                break;
            }
            if (portion != null && portion.file() != null) {
                portions.add(portion);
                left -= portion.bytes() + OPENING_BYTES;
                if (!portion.isLast() && left <= 0) {
                    queue.addFirst(file);
                    break;
                }
            }
        }
        return portions.isEmpty() ? Optional.empty() : Optional.of(reader.batch(portions));
    }

    @Override
    public long stalledSince() {
        return ledger.in(State.OPEN).stream()
                .mapToLong(file -> file.stalledSince)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    @Override
    public JsonNode position() {
        return Json.MAPPER.valueToTree(resumed == null ? ledger.position() : resumed);
    }

    private void look(long now) {
        Tree.Look look = tree.look(now);
        if (resumed != null) {
            resume(resumed, look.files(), now);
            resumed = null;
        }
        changes.apply(look, now);
        lookedAt = now;
        Stream.concat(ledger.in(State.WAITING).stream(), ledger.in(State.OPEN).stream())
                .filter(file -> file.tried != quiet(file, now))
                .sorted(Comparator.comparing(Tracked::age))
                .forEach(queue::add);
    }

    private void resume(Position position, Map<String, Stamp> listed, long now) {
        Map<String, Stamp> others = new HashMap<>(listed);
        Set<Long> movedInodes = new HashSet<>();
        for (Position.Named named : position.files()) {
            Tracked file = new Tracked(named.name(), named.stamp(), now);
            file.mark = named.mark();
            file.grows = named.state() == State.GROWN;
            ledger.add(file, named.state());
            Stamp there = others.remove(named.name());
            if (there == null || there.inode() != named.stamp().inode()) {
                movedInodes.add(named.stamp().inode());
            }
        }
        if (position.past() == null) {
            return;
        }
        others.values().removeIf(stamp -> stamp.size() == 0 || movedInodes.contains(stamp.inode()));
        List<Tracked> past = new Recovery(position.past(), others, tree, reader.mayGrow())
                .read().stream()
                        .map(name -> new Tracked(name, requireNonNull(others.get(name)), now))
                        .sorted(Comparator.comparing(Tracked::age).reversed())
                        .toList();
        for (Tracked file : past) {
            file.mark = null;
            ledger.add(file, State.PAST);
        }
        unchecked.addAll(past.subList(0, Math.min(past.size(), RECHECKED_FILES)));
    }

    /** Takes the checksums that a position has no room for, so that what is appended to these files can be read. */
    private void recheck() {
        for (int count = 0; count < RECHECKED_AT_ONCE && !unchecked.isEmpty(); count++) {
            Tracked file = unchecked.remove();
            try {
                long check = tree.folder().check(file.stamp.file(file.name), file.stamp.size());
                if (file.mark == null && file.stamp.equals(tree.stamp(file.name, false))) {
                    file.mark = new Mark(file.stamp.size(), check, Mark.UNCOUNTED, 1);
                }
            } catch (IOException gone) {
                // It stays without one, and any change to it is refused.
            }
        }
    }

    private Quiet quiet(Tracked file, long now) {
        return quiet(file.stamp, file.placed, now - file.since, ledger.clock(), now);
    }

    /** The file server's clock and the caller's each measure on their own, and are compared only far apart. */
    static Quiet quiet(Stamp stamp, boolean placed, long watchedMillis, long clock, long now) {
        long millis = Math.max(watchedMillis, Math.max(clock / 1000, now - SKEW_MILLIS) - stamp.changed() / 1000);
        if (millis >= ABANDONED_MILLIS) {
            return Quiet.ABANDONED;
        }
        if (millis < PAUSED_MILLIS) {
            return Quiet.WRITING;
        }
        return placed || millis >= FINISHED_MILLIS ? Quiet.FINISHED : Quiet.PAUSED;
    }

    /** The next portion of a file, which then counts as read. None if the next look must tell what has become of it. */
    private @Nullable Portion take(Tracked file, long now, long maxBytes) {
        Stamp stamp = tree.stamp(file.name, true);
        if (stamp == null || stamp.inode() != file.stamp.inode()) {
            return null;
        }
        changes.restamp(file.name, stamp, now);
        Quiet quiet = quiet(file, now);
        Portion portion;
        try {
            portion = cut(stamp.file(file.name), requireNonNull(file.mark), maxBytes, quiet);
        } catch (DataflowException e) {
            // A rename, a removal or a write in progress can look like any fault.
            file.faultySince = requireNonNullElse(file.faultySince, now);
            if (now - file.faultySince >= PAUSED_MILLIS) {
                throw e;
            }
            ledger.move(file, State.OPEN);
            return null;
        }
        Stamp after = tree.stamp(file.name, false);
        if (after == null || after.inode() != stamp.inode()) {
            return null;
        }
        file.faultySince = null;
        file.stalledSince =
                portion.isLast() ? Long.MAX_VALUE : portion.file() == null ? Math.min(file.stalledSince, now) : now;
        file.mark = portion.next();
        file.tried = portion.file() == null ? quiet : null;
        ledger.move(file, !portion.isLast() ? State.OPEN : file.grows ? State.GROWN : State.RECENT);
        return portion;
    }

    private Portion cut(InputFile file, Mark from, long maxBytes, Quiet quiet) {
        Folder folder = tree.folder();
        try {
            if (from.stored() > 0 && folder.check(file, from.stored()) != from.check()) {
                throw folder.changedAfterReading(file, "was shortened, rewritten or replaced after it was read");
            }
        } catch (IOException e) {
            throw folder.failure(file, e);
        }
        return file.size() == 0 ? Portion.nothing(from, true) : reader.cut(file, from, maxBytes, quiet);
    }
}
