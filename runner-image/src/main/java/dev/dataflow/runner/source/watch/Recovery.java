package dev.dataflow.runner.source.watch;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.source.watch.Sketch.Print;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells which of the files that are there now a position had summed up as read. It guesses, and the sketch corrects the
 * guess exactly. Where too much has changed for that, it goes by times and names, and fails on any file that these
 * leave in doubt.
 *
 * @param files those that the position does not name
 * @param mayGrow whether the format lets a file be appended to
 */
record Recovery(Position.Past past, Map<String, Stamp> files, Tree tree, boolean mayGrow) {
    Set<String> read() {
        Predicate<String> moved = tree.movedAfter(past.clock());
        BiPredicate<String, Stamp> untouched =
                (name, stamp) -> past.bounds().holds(name, stamp) && !wasWaiting(name, stamp);
        BiPredicate<String, Stamp> unwritten =
                (name, stamp) -> past.bounds().holdsButForChange(name, stamp) && !wasWaiting(name, stamp);
        BiPredicate<String, Stamp> stayed = (name, stamp) -> !moved.test(name);
        return Stream.of(untouched, untouched.and(stayed), unwritten, unwritten.and(stayed))
                .flatMap(guess -> corrected(guess).stream())
                .findFirst()
                .orElseGet(this::byTimes);
    }

    private boolean wasWaiting(String name, Stamp stamp) {
        return past.backlog() != null && past.backlog().holds(name, stamp);
    }

    private Optional<Set<String>> corrected(BiPredicate<String, Stamp> guess) {
        Sketch sketch = new Sketch(past.sketch());
        files.forEach((name, stamp) -> {
            if (guess.test(name, stamp)) {
                sketch.toggle(Print.of(name, stamp));
            }
        });
        return sketch.drain().map(wrong -> {
            Set<String> read = new HashSet<>();
            files.forEach((name, stamp) -> {
                if (guess.test(name, stamp) != wrong.remove(Print.of(name, stamp))) {
                    read.add(name);
                }
            });
            follow(wrong, read);
            return read;
        });
    }

    /** Of the read files that are not there as they were, adds those that were renamed, and refuses changed ones. */
    private void follow(Set<Print> missing, Set<String> read) {
        Map<Long, Print> byContents = new HashMap<>();
        missing.forEach(print -> byContents.put(print.contents(), print));
        Map<Long, String> unread = new HashMap<>();
        files.forEach((name, stamp) -> {
            if (!read.contains(name)) {
                Print print = Print.of(name, stamp);
                Print origin = byContents.remove(print.contents());
                if (origin == null) {
                    unread.put(print.name(), name);
                } else {
                    missing.remove(origin);
                    read.add(name);
                }
            }
        });
        for (Print print : missing) {
            String name = unread.get(print.name());
            if (name != null) {
                throw tree.folder()
                        .changedAfterReading(
                                requireNonNull(files.get(name)).file(name),
                                "changed while the stream was stopped, too long after it was read to tell how");
            }
        }
    }

    private Set<String> byTimes() {
        Predicate<String> moved = tree.movedAfter(past.settled());
        Bounds bounds = past.bounds();
        Set<String> read = new HashSet<>();
        Map<String, Stamp> unsettled = new HashMap<>();
        TreeSet<String> doubtful = new TreeSet<>();
        files.forEach((name, stamp) -> {
            boolean stayed = !moved.test(name);
            boolean isSettled = stayed && stamp.changed() <= past.settled();
            if (stayed && bounds.holds(name, stamp) && !wasWaiting(name, stamp)) {
                read.add(name);
                if (!isSettled) {
                    unsettled.put(name, stamp);
                }
            } else if (isSettled
                    ? bounds.holds(name, stamp)
                    : bounds.holdsTime(stamp) || (mayGrow && bounds.holdsName(name))) {
                doubtful.add(name);
            }
        });
        long digest = unsettled.entrySet().stream()
                .mapToLong(file -> Print.of(file.getKey(), file.getValue()).digest())
                .reduce(0, (one, other) -> one ^ other);
        if (digest != past.unsettled()) {
            doubtful.addAll(unsettled.keySet());
        }
        if (read.size() > past.count()) {
            doubtful.addAll(read);
        }
        if (!doubtful.isEmpty()) {
            throw inDoubt(doubtful);
        }
        return read;
    }

    private DataflowException inDoubt(TreeSet<String> names) {
        long earliest = names.stream()
                .mapToLong(name -> requireNonNull(files.get(name)).changed())
                .min()
                .orElseThrow();
        Function<String, String> shown =
                name -> tree.folder().show(requireNonNull(files.get(name)).file(name));
        return new DataflowException(
                FailureCode.CHECKPOINT_UNUSABLE,
                "so many files were removed, moved or changed while the stream was stopped that it cannot tell whether it has read "
                        + names.size() + " of those that are there, from " + shown.apply(names.first()) + " to "
                        + shown.apply(names.last()) + ", with a ctime from "
                        + Instant.EPOCH.plus(earliest, ChronoUnit.MICROS)
                        + " on; move them out of path, start the stream, and after its first checkpoint move back those that it has not read");
    }
}
