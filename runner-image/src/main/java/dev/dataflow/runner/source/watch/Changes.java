package dev.dataflow.runner.source.watch;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.format.Mark;
import dev.dataflow.runner.source.watch.Tracked.State;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keeps a ledger in step with what looks at a tree find. A file is followed through a rename by its inode. */
final class Changes {
    /** A look that races with a rename can miss both names, so a file that is gone is remembered for this long. */
    private static final long REMEMBERED_MILLIS = 60_000;

    private final Tree tree;
    private final Ledger ledger;
    private final Map<Long, Gone> gone = new LinkedHashMap<>();

    private record Gone(Tracked file, long at) {}

    Changes(Tree tree, Ledger ledger) {
        this.tree = tree;
        this.ledger = ledger;
    }

    /** Takes a look, and also restamps the files that are likeliest to be written to. */
    void apply(Tree.Look look, long now) {
        Map<String, Stamp> stamps = new HashMap<>(look.files());
        Set<String> missing = new HashSet<>(look.gone());
        for (State state : List.of(State.WAITING, State.OPEN, State.GROWN, State.RECENT)) {
            for (Tracked file : ledger.in(state)) {
                Stamp stamp = state == State.RECENT && stamps.containsKey(file.name)
                        ? stamps.get(file.name)
                        : tree.stamp(file.name, state != State.RECENT);
                if (stamp == null) {
                    stamps.remove(file.name);
                    missing.add(file.name);
                } else {
                    stamps.put(file.name, stamp);
                    missing.remove(file.name);
                }
            }
        }
        for (String name : missing) {
            Tracked file = ledger.named(name);
            if (file != null) {
                ledger.remove(file);
                gone.remove(file.stamp.inode());
                gone.put(file.stamp.inode(), new Gone(file, now));
            }
        }
        followRenames(stamps);
        stamps.forEach((name, stamp) -> restamp(name, stamp, now));
        Iterator<Gone> oldest = gone.values().iterator();
        while (oldest.hasNext() && now - oldest.next().at() > REMEMBERED_MILLIS) {
            oldest.remove();
        }
        ledger.looked(now, look.newest(), tree.sweepMillis());
    }

    /** All leave their names before any takes its new one, as logs are rotated in a chain. */
    private void followRenames(Map<String, Stamp> stamps) {
        Map<String, Tracked> renamed = new HashMap<>();
        stamps.forEach((name, stamp) -> {
            Tracked known = ledger.named(name);
            if (known == null || known.stamp.inode() != stamp.inode()) {
                takeOrigin(name, stamp).ifPresent(origin -> renamed.put(name, origin));
            }
        });
        renamed.forEach((name, file) -> {
            Tracked overwritten = ledger.named(name);
            if (overwritten != null) {
                ledger.remove(overwritten);
            }
            file.name = name;
            file.faultySince = null;
            file.tried = null;
            ledger.add(file, file.state);
        });
    }

    private Optional<Tracked> takeOrigin(String name, Stamp stamp) {
        Gone left = gone.get(stamp.inode());
        if (left != null && isContinued(left.file(), name, stamp)) {
            gone.remove(stamp.inode());
            return Optional.of(left.file());
        }
        Tracked listed = ledger.withInode(stamp.inode());
        if (listed == null) {
            return Optional.empty();
        }
        Stamp there = tree.stamp(listed.name, true);
        if ((there != null && there.inode() == stamp.inode()) || !isContinued(listed, name, stamp)) {
            return Optional.empty();
        }
        ledger.remove(listed);
        return Optional.of(listed);
    }

    /** An inode is soon used again, so the file must be unchanged, or start with what was read. */
    private boolean isContinued(Tracked origin, String name, Stamp stamp) {
        Mark mark = origin.mark;
        boolean isUnchanged = stamp.hasContentsOf(origin.stamp);
        if (mark == null || mark.stored() == 0) {
            return isUnchanged;
        }
        InputFile file = stamp.file(name);
        try {
            return (isUnchanged || stamp.size() > mark.stored())
                    && tree.folder().check(file, mark.stored()) == mark.check();
        } catch (NoSuchFileException e) {
            // It has moved on, and the next look finds it.
            return true;
        } catch (IOException e) {
            throw tree.folder().failure(file, e);
        }
    }

    /** Takes in a file's latest stamp. */
    void restamp(String name, Stamp stamp, long now) {
        Tracked file = ledger.named(name);
        if (file == null) {
            file = new Tracked(name, stamp, now);
            file.placed = stamp.wasPlaced();
            ledger.add(file, State.WAITING);
        } else if (!stamp.equals(file.stamp)) {
            boolean isWritten = !stamp.hasContentsOf(file.stamp);
            ledger.remove(file);
            if (isWritten) {
                // No checksum is negative, so a file whose own is unknown counts as rewritten.
                file.mark = requireNonNullElse(file.mark, new Mark(file.stamp.size(), -2, Mark.UNCOUNTED, 1));
                file.grows |= file.mark.stored() > 0;
                file.placed = false;
                file.since = now;
                file.tried = null;
            }
            file.stamp = stamp;
            ledger.add(file, isWritten && file.state != State.WAITING ? State.OPEN : file.state);
        }
    }
}
