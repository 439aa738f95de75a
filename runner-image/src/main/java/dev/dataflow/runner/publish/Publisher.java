package dev.dataflow.runner.publish;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Write;
import dev.dataflow.runner.commit.Commits;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Puts one sink's new output in place, by renames that any successor can carry on from.
 *
 * <p>Each rename has one end in the publisher's own numbered folder. A successor moves that folder's contents into its
 * own and removes it, after which the old publisher can do nothing. (Renaming the folder would not fence it: an NFS
 * client's handle follows a rename.) A unit's folder is made once, before the decision, and only ever moved, so a unit that replaces a folder is published
 * exactly when no publisher holds it.
 */
final class Publisher {
    private static final String NUMBERED = "publisher-";
    private static final String NEW = "new-";
    private static final String OLD = "old-";

    private final Volume volume;
    private final Verdict.Publication publication;
    private final Path staging;
    private final Path sink;

    private final Path own;

    private Publisher(Volume volume, Verdict.Publication publication, Path staging, String name) {
        this.volume = volume;
        this.publication = publication;
        this.staging = staging;
        this.sink = Path.of(publication.target().folder());

        this.own = staging.resolve(name);
    }

    /** Makes each unit's folder, with the folders inside it, and in the last the marker that says that all is whole. */
    static Verdict.Publication prepare(SinkTarget target, List<Manifest.Staged> files, Scratch scratch, Volume volume) {
        Path prepared = new Commits(volume).begin(target.staging(scratch));
        List<Verdict.Unit> units = Verdict.Unit.of(target.mode(), files);
        for (int index = 0; index < units.size(); index++) {
            Path folder = volume.createFolders(prepared, prepared.resolve(NEW + index));
            foldersOf(units.get(index), folder).forEach(inner -> volume.createFolders(folder, inner));
        }
        volume.write(prepared.resolve(NEW + (units.size() - 1)).resolve(SinkTarget.SUCCESS), "");
        volume.sync(prepared);
        volume.sync(target.staging(scratch));
        return new Verdict.Publication(target, prepared.getFileName().toString(), units);
    }

    /** The folders that hold a unit's files when it lies at a place, and the place itself. */
    private static Stream<Path> foldersOf(Verdict.Unit unit, Path place) {
        return Stream.concat(
                        Stream.of(place),
                        unit.files().stream()
                                .map(staged -> requireNonNull(
                                        place.resolve(staged.name()).getParent())))
                .distinct();
    }

    /** Fences every earlier publisher of the sink, and takes over what they had. */
    static Publisher takeOver(Verdict.Publication publication, Scratch scratch, Volume volume) {
        Path staging = publication.target().staging(scratch);
        int number = 1
                + publishers(staging, volume).stream()
                        .mapToInt(other -> Integer.parseInt(other.split("-", -1)[1]))
                        .max()
                        .orElse(0);
        // The id keeps one that was frozen just here from making the folder of a fenced publisher again.
        String name = String.format(Locale.ROOT, "%s%09d-%s", NUMBERED, number, Commits.newId());
        Publisher publisher = new Publisher(volume, publication, staging, name);
        volume.createFolder(publisher.own);
        publisher.requireLatest();
        // Contents only ever move to a later name, so going upwards misses nothing.
        publisher.absorb(staging.resolve(publication.prepared()));
        publishers(staging, volume).stream()
                .filter(other -> other.compareTo(name) < 0)
                .forEach(earlier -> publisher.absorb(staging.resolve(earlier)));
        return publisher;
    }

    /** Publishes, and says whether the write mode allowed it. */
    boolean publish() {
        Set<String> held = Set.copyOf(volume.list(own));
        boolean published = true;
        for (int index = 0; index < publication.units().size(); index++) {
            Verdict.Unit unit = publication.units().get(index);
            if (held.contains(NEW + index) && unit.whole()) {
                published &= replace(unit, own.resolve(NEW + index), sink.resolve(unit.folder()));
            } else if (held.contains(NEW + index)) {
                add(unit, own.resolve(NEW + index));
            }
        }
        if (published && creates()) {
            restoreHiddenFiles();
        }
        // What was found missing above may have been taken by a successor, and not published.
        requireLatest();
        return published;
    }

    private boolean creates() {
        return publication.target().mode() == Write.Mode.CREATE;
    }

    private boolean replace(Verdict.Unit unit, Path output, Path target) {
        for (Manifest.Staged staged : unit.files()) {
            Path placed = gather(staged, output);
            if (volume.size(placed) != staged.file().bytes()) {
                throw new DataflowException(
                        FailureCode.STORAGE_ERROR, placed + " was lost while it was being published");
            }
        }
        foldersOf(unit, output).forEach(volume::sync);
        Path parent = createInSink(requireNonNull(target.getParent()));
        while (mayReplace()) {
            if (volume.tryRename(output, target, () -> volume.exists(target))) {
                volume.sync(parent);
                return true;
            }
            if (mayReplace()) {
                volume.tryRename(target, own.resolve(OLD + Commits.newId()), () -> false);
            }
        }
        return false;
    }

    /** Each file exists once and only moves forward, so none is added twice. The marker goes last. */
    private void add(Verdict.Unit unit, Path output) {
        foldersOf(unit, sink).forEach(this::createInSink);
        for (Manifest.Staged staged : unit.files()) {
            volume.tryRename(gather(staged, output), sink.resolve(staged.name()), () -> false);
        }
        foldersOf(unit, sink).forEach(volume::sync);
        volume.tryRename(output.resolve(SinkTarget.SUCCESS), sink.resolve(SinkTarget.SUCCESS), () -> false);
    }

    private Path gather(Manifest.Staged staged, Path output) {
        Path placed = output.resolve(staged.name());
        volume.tryRename(staging.resolve(staged.file().path()), placed, () -> false);
        return placed;
    }

    private Path createInSink(Path folder) {
        return volume.createFolders(requireNonNull(folder.getRoot()), folder);
    }

    /** Checks the write mode under the fence. Data that another job published just before it was moved goes back. */
    private boolean mayReplace() {
        if (!creates()) {
            return true;
        }
        Optional<Path> taken =
                displaced().filter(old -> SinkTarget.holdsData(old, volume)).findFirst();
        taken.ifPresent(old -> volume.rename(old, sink));
        return taken.isEmpty() && !SinkTarget.holdsData(sink, volume);
    }

    /** A folder with only hidden files holds no data, but they are not ours to delete. */
    private void restoreHiddenFiles() {
        displaced()
                .forEach(old -> volume.list(old).stream()
                        .filter(name -> !name.equals(SinkTarget.SUCCESS))
                        .forEach(name -> volume.tryRename(old.resolve(name), sink.resolve(name), () -> false)));
    }

    private Stream<Path> displaced() {
        return volume.list(own).stream().filter(name -> name.startsWith(OLD)).map(own::resolve);
    }

    private void absorb(Path earlier) {
        while (!volume.remove(earlier)) {
            volume.list(earlier)
                    .forEach(name -> volume.tryRename(earlier.resolve(name), own.resolve(name), () -> false));
        }
    }

    private void requireLatest() {
        List<String> all = publishers(staging, volume);
        if (all.isEmpty() || !own.endsWith(all.get(all.size() - 1))) {
            throw new DataflowException(FailureCode.STORAGE_ERROR, "another attempt has taken over the publishing");
        }
    }

    /** Their folders' names, from the first to the latest. */
    private static List<String> publishers(Path staging, Volume volume) {
        return volume.list(staging).stream()
                .filter(name -> name.startsWith(NUMBERED))
                .toList();
    }
}
