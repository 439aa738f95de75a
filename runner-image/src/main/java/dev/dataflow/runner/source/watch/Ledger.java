package dev.dataflow.runner.source.watch;

import static java.util.Objects.requireNonNull;

import dev.dataflow.runner.source.format.Mark;
import dev.dataflow.runner.source.watch.Tracked.State;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All files that are there and how far they have been read: exact in memory, and summed up in a {@link Position}. */
final class Ledger {
    /** How many read files a position names, of those that grew and of the others. */
    static final int NAMED_FILES = 128;

    /** For so long, NFS may hide what another node has done. */
    private static final long CACHE_MILLIS = 60_000;

    private final Map<String, Tracked> byName = new HashMap<>();
    private final Map<Long, Tracked> byInode = new HashMap<>();
    private final Map<State, Set<Tracked>> byState = new EnumMap<>(State.class);
    private final Sketch sketch = new Sketch();
    private final Set<Tracked> unsettled = new HashSet<>();
    private @Nullable Bounds bounds;
    private long pastCount;
    private long unsettledDigest;
    private long clock;
    private long settled;
    private long settling;
    private @Nullable Long settlingSince;

    @Nullable
    Tracked named(String name) {
        return byName.get(name);
    }

    @Nullable
    Tracked withInode(long inode) {
        return byInode.get(inode);
    }

    /** The files in a state other than PAST, in the order in which they entered it. */
    Set<Tracked> in(State state) {
        return byState.computeIfAbsent(state, unused -> new LinkedHashSet<>());
    }

    /** The latest time that the file server is known to have reached. */
    long clock() {
        return clock;
    }

    /** A file's name, stamp and state must not change until it is removed. */
    void add(Tracked file, State state) {
        file.state = state;
        byName.put(file.name, file);
        byInode.put(file.stamp.inode(), file);
        clock = Math.max(clock, file.stamp.changed());
        if (state == State.PAST) {
            sum(file, 1);
            return;
        }
        Set<Tracked> peers = in(state);
        peers.add(file);
        if ((state == State.RECENT || state == State.GROWN) && peers.size() > NAMED_FILES) {
            move(peers.iterator().next(), State.PAST);
        }
    }

    void remove(Tracked file) {
        byName.remove(file.name);
        byInode.remove(file.stamp.inode(), file);
        if (file.state == State.PAST) {
            sum(file, -1);
        } else {
            in(file.state).remove(file);
        }
    }

    void move(Tracked file, State state) {
        remove(file);
        add(file, state);
    }

    /** Nothing of an empty file has been read, so nothing needs to be remembered. */
    private void sum(Tracked file, int sign) {
        if (file.stamp.size() == 0) {
            return;
        }
        Sketch.Print print = file.print();
        sketch.toggle(print);
        pastCount += sign;
        bounds = pastCount == 0 ? null : Bounds.with(bounds, file.name, file.stamp);
        if (sign > 0 ? file.stamp.changed() > settled && unsettled.add(file) : unsettled.remove(file)) {
            unsettledDigest ^= print.digest();
        }
    }

    /** Notes a finished look, after which a change to an old file may have gone unseen for some time. */
    void looked(long now, long newest, long unseenMillis) {
        clock = Math.max(clock, newest);
        long lag = CACHE_MILLIS + unseenMillis;
        if (settlingSince != null && now - settlingSince < lag) {
            return;
        }
        settled = Math.max(settled, Math.max(settling, clock - lag * 1000));
        settling = clock;
        settlingSince = now;
        unsettled.removeIf(file -> file.stamp.changed() <= settled);
        unsettledDigest =
                unsettled.stream().mapToLong(file -> file.print().digest()).reduce(0, (one, other) -> one ^ other);
    }

    Position position() {
        List<Position.Named> files = Stream.of(State.OPEN, State.GROWN, State.RECENT)
                .flatMap(state -> in(state).stream())
                .filter(file -> file.stamp.size() > 0 || !Mark.START.equals(file.mark))
                .map(file -> new Position.Named(file.name, file.stamp, requireNonNull(file.mark), file.state))
                .toList();
        Bounds read = bounds;
        if (read == null) {
            return new Position(Position.VERSION, files, null);
        }
        Bounds backlog = null;
        for (Tracked file : in(State.WAITING)) {
            if (read.holds(file.name, file.stamp)) {
                backlog = Bounds.with(backlog, file.name, file.stamp);
            }
        }
        return new Position(
                Position.VERSION,
                files,
                new Position.Past(pastCount, sketch.encoded(), read, backlog, clock, settled, unsettledDigest));
    }
}
