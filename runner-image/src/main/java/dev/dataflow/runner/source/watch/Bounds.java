package dev.dataflow.runner.source.watch;

import org.jspecify.annotations.Nullable;

/** The ranges in which some files lie: of their names, of the order in which they are read, and of their ctimes. */
record Bounds(String firstName, String lastName, Age oldest, Age newest, long firstChange, long lastChange) {
    /** The order in which files are read. */
    record Age(long modified, String name) implements Comparable<Age> {
        @Override
        public int compareTo(Age other) {
            return modified == other.modified ? name.compareTo(other.name) : Long.compare(modified, other.modified);
        }
    }

    /** Some bounds, or none, widened for one more file. */
    static Bounds with(@Nullable Bounds known, String name, Stamp stamp) {
        Age age = new Age(stamp.modified(), name);
        if (known == null) {
            return new Bounds(name, name, age, age, stamp.changed(), stamp.changed());
        }
        return new Bounds(
                name.compareTo(known.firstName) < 0 ? name : known.firstName,
                name.compareTo(known.lastName) > 0 ? name : known.lastName,
                age.compareTo(known.oldest) < 0 ? age : known.oldest,
                age.compareTo(known.newest) > 0 ? age : known.newest,
                Math.min(known.firstChange, stamp.changed()),
                Math.max(known.lastChange, stamp.changed()));
    }

    boolean holds(String name, Stamp stamp) {
        return stamp.changed() >= firstChange && stamp.changed() <= lastChange && holdsButForChange(name, stamp);
    }

    boolean holdsButForChange(String name, Stamp stamp) {
        Age age = new Age(stamp.modified(), name);
        return age.compareTo(newest) <= 0 && age.compareTo(oldest) >= 0 && holdsName(name);
    }

    boolean holdsName(String name) {
        return name.compareTo(firstName) >= 0 && name.compareTo(lastName) <= 0;
    }

    boolean holdsTime(Stamp stamp) {
        return stamp.modified() >= oldest.modified() && stamp.modified() <= newest.modified();
    }
}
