package dev.dataflow.runner.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.commit.Commits;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * A folder of checkpoints, as the one coordinator that may add to it has it.
 *
 * <pre>
 * .dataflow/          where the next epoch's folder is filled
 * epoch-N/            its record names its owner
 *   checkpoint-ID/    with a folder "published" once its files are in their sinks
 *   state-N-ID/       Parquet files
 * </pre>
 *
 * A successor makes the next epoch's folder, moves all that the earlier ones hold into it, and removes them. After that
 * no earlier coordinator can commit anything, and only then does it look for the latest checkpoint.
 */
public final class Checkpoints {
    private static final String EPOCH = "epoch-";
    private static final String CHECKPOINT = "checkpoint-";
    private static final String PUBLISHED = "published";

    private final Volume volume;
    private final Commits commits;
    private final Path root;
    private final long epoch;
    private final Path own;

    /**
     * Who has an epoch.
     *
     * @param generation that of the run's coordinator, or {@link #SETTLED}
     * @param attempt tells two processes of one generation apart
     */
    record Owner(String job, int run, int generation, String attempt) {
        static final int SETTLED = Integer.MAX_VALUE;

        boolean isAfter(Owner other) {
            return run > other.run || (run == other.run && generation > other.generation);
        }
    }

    private Checkpoints(Volume volume, Path root, long epoch) {
        this.volume = volume;
        this.commits = new Commits(volume);
        this.root = root;
        this.epoch = epoch;
        this.own = root.resolve(EPOCH + epoch);
    }

    /** Makes the folder. No sink may replace one that holds a folder named as the scratch files' is. */
    public static void create(Path root, Scratch scratch, Volume volume) {
        volume.createFolders(
                root.startsWith(scratch.jobFolder()) ? scratch.jobFolder() : requireNonNull(root.getRoot()),
                root.resolve(Scratch.FOLDER));
    }

    /**
     * Fences every earlier coordinator.
     *
     * @throws DataflowException if the folder is that of another job which still exists, or of a later coordinator
     */
    public static Checkpoints takeOver(Path root, Scratch scratch, int generation, Volume volume) {
        Owner me = new Owner(scratch.job(), scratch.run(), generation, Commits.newId());
        long last = latestEpoch(root, volume);
        Optional<Owner> owner = ownerOf(root, last, volume);
        if (owner.isPresent() && owner.get().job().equals(me.job())) {
            if (owner.get().isAfter(me)) {
                throw superseded();
            }
        } else if (owner.isPresent()
                && exists(new Scratch(scratch.root(), owner.get().job(), 1), volume)) {
            throw new DataflowException(
                    FailureCode.CHECKPOINT_UNUSABLE,
                    "checkpoint.path belongs to the job with the UID "
                            + owner.get().job()
                            + "; delete that job first, or use another path. If it was deleted without its cleanup, delete this job too, which makes up for that, and create it again");
        }
        Checkpoints taken = new Checkpoints(volume, root, last + 1);
        Path bids = root.resolve(Scratch.FOLDER);
        if (!taken.commits
                .commit(taken.commits.begin(bids), taken.own, me, Owner.class)
                .equals(me)) {
            throw superseded();
        }
        taken.requireLatest();
        // Contents only ever move to a higher number, so going upwards misses nothing.
        numbers(root, EPOCH, volume)
                .filter(earlier -> earlier <= last)
                .forEach(earlier -> taken.absorb(root.resolve(EPOCH + earlier)));
        taken.commits.unfinished(bids).forEach(taken::adopt);
        return taken;
    }

    /** Fences a run's coordinator and completes its publishing, after which its staged files may be removed. */
    public static void settle(Path root, Scratch scratch, Volume volume) {
        if (ownerOf(root, latestEpoch(root, volume), volume)
                .filter(owner -> owner.job().equals(scratch.job()) && owner.run() == scratch.run())
                .isPresent()) {
            Checkpoints taken = takeOver(root, scratch, Owner.SETTLED, volume);
            taken.latest().ifPresent(taken::publish);
        }
    }

    /** The last checkpoint of a stream that has stopped, without taking it over. One that still runs may seem to have none. */
    public static Optional<Checkpoint> peek(Path root, Volume volume) {
        try {
            return numbers(root, EPOCH, volume)
                    .mapToObj(epoch -> new Checkpoints(volume, root, epoch))
                    .flatMap(epoch -> epoch.highest().stream())
                    .max(Comparator.comparingLong(Checkpoint::id));
        } catch (UncheckedIOException replaced) {
            return Optional.empty();
        }
    }

    private Optional<Checkpoint> highest() {
        return numbers(own, CHECKPOINT, volume).max().stream()
                .mapToObj(id -> commits.read(own.resolve(CHECKPOINT + id), Checkpoint.class))
                .findFirst();
    }

    private static Optional<Owner> ownerOf(Path root, long epoch, Volume volume) {
        return epoch == 0
                ? Optional.empty()
                : Optional.of(new Commits(volume).read(root.resolve(EPOCH + epoch), Owner.class));
    }

    private static boolean exists(Scratch job, Volume volume) {
        List<String> names = volume.list(job.jobFolder());
        return !names.isEmpty() && !names.contains(job.tombstone().getFileName().toString());
    }

    private void absorb(Path earlier) {
        while (!volume.remove(earlier)) {
            for (String name : volume.list(earlier)) {
                if (name.equals(Commits.RECORD)) {
                    volume.remove(earlier.resolve(name));
                } else {
                    adopt(earlier.resolve(name));
                }
            }
        }
        volume.sync(own);
    }

    /** An unfinished commit is moved too, since emptying it in its place could leave its rename to commit nothing. */
    private void adopt(Path entry) {
        volume.tryRename(entry, own.resolve(entry.getFileName()), () -> false);
    }

    /** Grows with each takeover. */
    public long epoch() {
        return epoch;
    }

    /** The last checkpoint that any coordinator has committed. All else is removed. */
    public Optional<Checkpoint> latest() {
        Optional<Checkpoint> latest = highest();
        // What was not found may have been taken by a successor.
        requireLatest();
        keepOnly(latest.map(this::namesOf).orElse(List.of()));
        return latest;
    }

    /** Makes the folder for the states' files of a checkpoint, and gives its name. */
    public String beginState(long id) {
        String name = "state-" + epoch + "-" + id;
        volume.createFolder(own.resolve(name));
        return name;
    }

    public Path stateFolder(String name) {
        return own.resolve(name);
    }

    /** Commits the next checkpoint, whose states' files are synced, and removes the one before it. */
    public void commit(Checkpoint checkpoint) {
        volume.sync(stateFolder(checkpoint.stateFolder()));
        Path attempt = commits.begin(own);
        // A coordinator that was frozen while it took over may have made a folder of this epoch's name again.
        requireLatest();
        commits.commit(attempt, folderOf(checkpoint), checkpoint, Checkpoint.class);
        keepOnly(namesOf(checkpoint));
    }

    /**
     * Moves a committed checkpoint's files into their sinks. Each exists once and only moves forward, so anyone may do
     * this at any time. The folders that they were staged in must stay until it has succeeded.
     *
     * @return a file that is lost, if any
     */
    public Optional<String> publish(Checkpoint checkpoint) {
        if (checkpoint.files().isEmpty() || volume.exists(folderOf(checkpoint).resolve(PUBLISHED))) {
            return Optional.empty();
        }
        Set<Path> folders = new LinkedHashSet<>();
        Optional<String> lost = Optional.empty();
        for (Checkpoint.Move file : checkpoint.files()) {
            Path from = Path.of(file.from());
            Path to = Path.of(file.to());
            if (folders.add(requireNonNull(to.getParent()))) {
                volume.createFolders(requireNonNull(to.getRoot()), to.getParent());
            }
            volume.tryRename(from, to, () -> false);
            // A file that has left a folder which is still there was published, even if a reader has since removed it.
            if (volume.size(to) < 0 && !volume.exists(requireNonNull(from.getParent()))) {
                lost = Optional.of(file.to());
            }
        }
        folders.forEach(volume::sync);
        if (lost.isEmpty()) {
            volume.createFolder(folderOf(checkpoint).resolve(PUBLISHED));
            volume.sync(folderOf(checkpoint));
        }
        return lost;
    }

    private Path folderOf(Checkpoint checkpoint) {
        return own.resolve(CHECKPOINT + checkpoint.id());
    }

    private List<String> namesOf(Checkpoint checkpoint) {
        return List.of(CHECKPOINT + checkpoint.id(), checkpoint.stateFolder());
    }

    private void keepOnly(List<String> names) {
        volume.list(own).stream()
                .filter(name -> !names.contains(name) && !name.equals(Commits.RECORD))
                .forEach(name -> volume.removeTree(own.resolve(name)));
    }

    private void requireLatest() {
        if (latestEpoch(root, volume) != epoch) {
            throw superseded();
        }
    }

    private static long latestEpoch(Path root, Volume volume) {
        return numbers(root, EPOCH, volume).max().orElse(0);
    }

    private static LongStream numbers(Path folder, String prefix, Volume volume) {
        return volume.list(folder).stream()
                .filter(name -> name.matches(prefix + "\\d{1,18}"))
                .mapToLong(name -> Long.parseLong(name.substring(prefix.length())))
                .sorted();
    }

    private static DataflowException superseded() {
        return new DataflowException(FailureCode.POD_LOST, "another coordinator has taken over the checkpoints");
    }
}
