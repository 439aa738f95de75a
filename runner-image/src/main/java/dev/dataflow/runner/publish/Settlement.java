package dev.dataflow.runner.publish;

import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Set;
import java.util.function.IntPredicate;

/** Ends a job's runs, and removes what no later run needs. */
public record Settlement(Volume volume, Scratch scratch) {
    /**
     * Ends the runs up to this one: one that has decided to publish is completed, and no other ever will.
     *
     * @param keep those whose files stay
     */
    public void settleRuns(int last, Collection<Integer> keep) {
        if (last > 0) {
            volume.createFolders(scratch.root(), scratch.jobFolder());
        }
        Set<String> present = Set.copyOf(volume.list(scratch.jobFolder()));
        for (int number = 1; number <= last; number++) {
            Scratch other = scratch.ofRun(number);
            if (!present.contains(other.outcome().getFileName().toString())) {
                new RunLifecycle(volume, other).settle();
            }
        }
        removeRuns(number -> number <= last && !keep.contains(number));
    }

    /** Removes the folder of a deleted job that has no pods, unless it holds part of a sink. */
    public void sweep() {
        // By now, completing that could replace newer data, and removing it would lose the older.
        if (scratch.runsAmong(volume.list(scratch.jobFolder()))
                .noneMatch(run -> new RunLifecycle(volume, scratch.ofRun(run)).isPublishing())) {
            removeRuns(run -> true);
            ifPossible(this::removeJob);
        }
    }

    /** Removes the job's folder. Its tombstone goes last, so that what is left is never taken for a job that exists. */
    public void removeJob() {
        volume.list(scratch.jobFolder()).stream()
                .map(scratch.jobFolder()::resolve)
                .filter(entry -> !entry.equals(scratch.tombstone()))
                .forEach(volume::removeTree);
        volume.removeTree(scratch.jobFolder());
    }

    void removeRuns(IntPredicate wanted) {
        scratch.runsAmong(volume.list(scratch.jobFolder()))
                .filter(wanted)
                .forEach(run -> ifPossible(new RunLifecycle(volume, scratch.ofRun(run))::removeScratch));
    }

    /**
     * What cannot be removed, such as another user's folder in a replaced output, changes no outcome. The deletion of
     * its job tells of it.
     */
    private static void ifPossible(Runnable removal) {
        try {
            removal.run();
        } catch (UncheckedIOException e) {
            // It stays.
        }
    }
}
