package dev.dataflow.runner.source.watch;

import dev.dataflow.runner.source.format.Mark;
import dev.dataflow.runner.source.format.Quiet;
import org.jspecify.annotations.Nullable;

/** A file that a stream knows. */
final class Tracked {
    String name;
    Stamp stamp;
    State state = State.WAITING;

    /** Null for a file that an earlier process has read to its end, until its checksum has been taken again. */
    @Nullable
    Mark mark = Mark.START;

    /** When it was first seen with these contents, by the caller's clock. */
    long since;

    /** Whether it was first seen after a rename, and has not been written to since. */
    boolean placed;

    /** Whether it was written to after some of it had been read. */
    boolean grows;

    /** The most that was assumed when it last had nothing to give, if it has not changed since. */
    @Nullable
    Quiet tried;

    /** Since when its reading has stood at its mark, short of its end. */
    long stalledSince = Long.MAX_VALUE;

    /** Since when it has been found faulty. */
    @Nullable
    Long faultySince;

    enum State {
        /** Listed, and not yet looked into. */
        WAITING,
        /** More of it is to come. */
        OPEN,
        /** Read, and among the latest. */
        RECENT,
        /** Read, and among the latest that grew. */
        GROWN,
        /** Read, and not named in the position. */
        PAST
    }

    Tracked(String name, Stamp stamp, long now) {
        this.name = name;
        this.stamp = stamp;
        this.since = now;
    }

    Bounds.Age age() {
        return new Bounds.Age(stamp.modified(), name);
    }

    Sketch.Print print() {
        return Sketch.Print.of(name, stamp);
    }
}
