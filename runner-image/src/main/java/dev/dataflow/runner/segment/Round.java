package dev.dataflow.runner.segment;

import dev.dataflow.runner.checkpoint.Checkpoint;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.source.Source;
import dev.dataflow.runner.volume.Scratch;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The coordinator's segment, which every task of a stream reads: what to do in its own of that number.
 *
 * @param time what {@code now()} gives, in epoch milliseconds
 * @param batches the new input of unbounded sources, by their steps
 * @param closed by the keys of the states
 * @param checkpoint the next, which names the files that sinks write
 * @param stateFolder if the round ends with that checkpoint's barrier, where the states are to be saved
 * @param restore in the first round, unless the stream is at its start
 */
public record Round(
        long time,
        Map<String, Source> batches,
        Map<String, Closed> closed,
        Staging staging,
        long checkpoint,
        @Nullable String stateFolder,
        @Nullable Restore restore,
        boolean last) {

    /** The instants up to which a state's time is closed, before the round and after it. */
    public record Closed(long before, long after) {}

    /**
     * The states that a checkpoint has saved in a folder.
     *
     * @param ofThisRun whether this run has taken it, and so has had a first round before
     */
    public record Restore(String folder, Map<String, Checkpoint.SavedState> states, boolean ofThisRun) {}

    /** Where an epoch's files wait for their checkpoint, and how they are named. */
    public record Staging(String stream, long epoch) {
        private static final String EPOCH = "epoch-";

        public Path folder(SinkTarget sink, Scratch scratch) {
            return sink.staging(scratch).resolve(EPOCH + epoch);
        }

        /** Whether a name beside {@link #folder} is that of an earlier epoch's. */
        public boolean follows(String name) {
            return name.matches(EPOCH + "\\d{1,18}") && Long.parseLong(name.substring(EPOCH.length())) < epoch;
        }

        /** The start of the names of a checkpoint's files. They sort as checkpoints do. */
        public String stem(long checkpoint) {
            return String.format(Locale.ROOT, "part-%s-%010d", stream, checkpoint);
        }
    }
}
