package dev.dataflow.runner.publish;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.spec.Write;
import dev.dataflow.runner.checkpoint.Checkpoints;
import dev.dataflow.runner.commit.Commits;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.commit.StageIndex;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.StorageFailures;
import dev.dataflow.runner.volume.Volume;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens a run's folders, and brings a run to its outcome. */
public final class RunLifecycle {
    private final Volume volume;
    private final Commits commits;
    private final Scratch scratch;

    /**
     * What a run has outside its own folder.
     *
     * @param roots the folders whose {@code .dataflow} holds staged files of it
     * @param checkpoints of a stream
     */
    record StagingRoots(List<String> roots, @Nullable String checkpoints) {}

    public RunLifecycle(Volume volume, Scratch scratch) {
        this.volume = volume;
        this.commits = new Commits(volume);
        this.scratch = scratch;
    }

    /** The run's outcome, if it has been decided; what is left to do for that is done first. */
    public Optional<Report> concluded() {
        return commits.find(scratch.decision(), Verdict.class).map(this::conclude);
    }

    /** The run's outcome, if it has one already. */
    public Optional<Report> outcome() {
        return commits.find(scratch.outcome(), Report.class);
    }

    /** Makes the run's folder, and checks that the volume has what commits rest on. */
    public void open() {
        volume.createFolders(scratch.root(), scratch.runFolder());
        Path probe = scratch.runFolder().resolve("probe-" + Commits.newId());
        commits.commit(probe, "first", String.class);
        if (!commits.commit(probe, "second", String.class).equals("first")) {
            throw new DataflowException(
                    FailureCode.VOLUME_UNUSABLE,
                    "the volume lets a folder be renamed onto one that holds files, so it cannot tell which attempt was"
                            + " first; use a POSIX file system such as NFS, not a mounted object store");
        }
    }

    /** Makes the sinks' staging folders and that of a stream's checkpoints, after recording where they are, so that a clean-up finds them. */
    public void openStaging(List<SinkTarget> sinks, @Nullable String checkpoints) {
        List<String> roots =
                sinks.stream().map(SinkTarget::stagingRoot).distinct().toList();
        commits.commit(scratch.sinks(), new StagingRoots(roots, checkpoints), StagingRoots.class);
        sinks.forEach(sink -> volume.createFolders(Path.of(sink.stagingRoot()), sink.staging(scratch)));
        if (checkpoints != null) {
            Checkpoints.create(Path.of(checkpoints), scratch, volume);
        }
    }

    /** Ends a stream whose last checkpoint has published all there is. */
    public Report succeed(Report.Published report) {
        return conclude(commits.commit(scratch.decision(), new Verdict(List.of(), report), Verdict.class));
    }

    /**
     * Checks every sink, decides to publish, and does so.
     *
     * @param tasks the manifests of the tasks that ran sinks, in order
     */
    public Report publish(List<SinkTarget> sinks, Map<TaskId, Manifest> tasks) {
        List<Verdict.Publication> publications = new ArrayList<>();
        long badRows = 0;
        for (SinkTarget sink : sinks) {
            List<Manifest.Staged> files = files(sink, tasks);
            long rows = files.stream().mapToLong(staged -> staged.file().rows()).sum();
            badRows += sink.holds() == SinkTarget.Holds.BAD_ROWS ? rows : 0;
            sink.check(rows > 0, volume);
            publications.add(Publisher.prepare(sink, files, scratch, volume));
        }
        List<Report.Committed> totals =
                tasks.values().stream().map(Manifest::report).toList();
        Report published = new Report.Published(
                totals.stream().mapToLong(Report.Committed::rows).sum(),
                totals.stream().mapToLong(Report.Committed::bytes).sum(),
                badRows,
                tasks.values().stream().flatMap(task -> task.results().stream()).toList());
        return conclude(commits.commit(scratch.decision(), new Verdict(publications, published), Verdict.class));
    }

    /** A sink's files that have rows; if none has, and nothing else would keep its columns, one that does. */
    private List<Manifest.Staged> files(SinkTarget sink, Map<TaskId, Manifest> tasks) {
        List<Manifest.Staged> files = new ArrayList<>();
        tasks.forEach((task, manifest) -> {
            for (Manifest.Staged staged : manifest.staged().getOrDefault(sink.step(), List.of())) {
                if (volume.size(sink.staging(scratch).resolve(staged.file().path()))
                        != staged.file().bytes()) {
                    throw new DataflowException(
                            StageIndex.lost(task, "its file for " + sink.spec().path() + " is gone or damaged"));
                }
                files.add(staged);
            }
        });
        List<Manifest.Staged> withRows =
                files.stream().filter(staged -> staged.file().rows() > 0).toList();
        boolean standsAlone =
                sink.mode() == Write.Mode.OVERWRITE || !SinkTarget.holdsData(Path.of(sink.folder()), volume);
        return withRows.isEmpty() && standsAlone ? files.subList(0, 1) : withRows;
    }

    /** Moves what tasks of an earlier run have staged to this run, so that nothing that it publishes lies elsewhere. */
    public void adopt(List<SinkTarget> sinks, List<Manifest> tasks, int earlier) {
        for (SinkTarget sink : sinks) {
            Path staging = sink.staging(scratch);
            tasks.stream()
                    .flatMap(task -> task.staged().getOrDefault(sink.step(), List.of()).stream())
                    .map(staged -> staged.file().path())
                    .forEach(path -> {
                        Path folder = volume.createFolders(
                                staging, requireNonNull(staging.resolve(path).getParent()));
                        volume.tryRename(
                                sink.staging(scratch.ofRun(earlier)).resolve(path), staging.resolve(path), () -> false);
                        volume.sync(folder);
                    });
        }
    }

    boolean isPublishing() {
        return outcome().isEmpty()
                && commits.find(scratch.decision(), Verdict.class)
                        .filter(verdict -> !verdict.sinks().isEmpty())
                        .isPresent();
    }

    /** Brings the run to an outcome: it is aborted, unless it has decided to publish. */
    void settle() {
        Supplier<Verdict> abort = () -> commits.commit(scratch.decision(), Verdict.abort(), Verdict.class);
        Verdict verdict;
        try {
            verdict = abort.get();
        } catch (UncheckedIOException e) {
            // The run may have filled the volume. Unless it is publishing, its files are the room that this needs.
            verdict = commits.find(scratch.decision(), Verdict.class).orElseGet(() -> {
                removeScratch();
                return abort.get();
            });
        }
        settleStream();
        conclude(verdict);
    }

    /** A stream's last checkpoint may have files that lie among the run's, and are yet to be published. */
    private void settleStream() {
        stagingRoots().map(StagingRoots::checkpoints).ifPresent(folder -> {
            // They are the room that this needs on a full volume.
            scratch.segmentsAmong(volume.list(scratch.runFolder())).forEach(volume::removeTree);
            Checkpoints.settle(Path.of(folder), scratch, volume);
        });
    }

    /** An empty folder is what an interrupted removal leaves, after it has dealt with these. */
    private Optional<StagingRoots> stagingRoots() {
        return volume.list(scratch.sinks()).isEmpty()
                ? Optional.empty()
                : Optional.of(commits.read(scratch.sinks(), StagingRoots.class));
    }

    private Report conclude(Verdict decision) {
        try {
            Report outcome =
                    outcome().orElseGet(() -> commits.commit(scratch.outcome(), carryOut(decision), Report.class));
            if (outcome instanceof Report.Published) {
                new Settlement(volume, scratch).removeRuns(run -> run <= scratch.run());
            }
            return outcome;
        } catch (UncheckedIOException e) {
            // Whatever the cause, it must be retried: the job cannot fail with its sinks half replaced.
            throw new DataflowException(
                    FailureCode.PUBLISHING_STALLED,
                    StorageFailures.of(e).detail()
                            + "; what has begun is completed by a retry, the job's next run, or its deletion");
        }
    }

    /** The sinks that another job can get to first come first, so that losing to one leaves the others as they were. */
    private Report carryOut(Verdict decision) {
        List<Verdict.Publication> inOrder = decision.sinks().stream()
                .sorted(Comparator.comparing(publication -> publication.target().mode() != Write.Mode.CREATE))
                .toList();
        for (Verdict.Publication publication : inOrder) {
            Publisher publisher = Publisher.takeOver(publication, scratch, volume);
            // Once there is an outcome, the staging folder is being removed, and what it lacks proves nothing.
            if (outcome().isEmpty() && !publisher.publish()) {
                return new Report.Failed(publication.target().conflict());
            }
        }
        return decision.report();
    }

    void removeScratch() {
        settleStream();
        for (String root : stagingRoots().map(StagingRoots::roots).orElse(List.of())) {
            Scratch elsewhere = scratch.under(Path.of(root));
            if (!elsewhere.equals(scratch)) {
                volume.removeTree(elsewhere.runFolder());
                if (volume.remove(elsewhere.jobFolder())) {
                    volume.remove(elsewhere.root().resolve(Scratch.FOLDER));
                }
            }
        }
        volume.removeTree(scratch.runFolder());
    }
}
