package dev.dataflow.runner.cache;

import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.runner.commit.Commits;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.duckdb.SortKey;
import dev.dataflow.runner.source.Share;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The volume's cache, as one run uses it.
 *
 * <pre>
 * .dataflow/cache/KEY-MADE-EXPIRES-WRITER/    the times in epoch milliseconds
 *   TASK/                                     a piece: its record and its rows
 *   confirmed/
 *   user-JOB.RUN/                             keeps it past its expiry, while that run has a folder
 * </pre>
 */
public record ResultCache(Volume volume, Scratch scratch) {
    private static final String USER = "user-";
    private static final String CONFIRMED = "confirmed";
    private static final Pattern NAME = Pattern.compile("(\\w+)-(\\d{1,18})-(\\d{1,18})-\\w+");

    /** For clocks that differ, and for a run that has picked an entry and has yet to say so. */
    private static final Duration GRACE = Duration.ofMinutes(5);

    /**
     * What a step's result is stored under.
     *
     * @param key a digest of all that the rows depend on
     * @param made the time that the run's SQL sees
     * @param provisional whether it counts only once its run has published, which alone shows that the rows that were
     *     set aside above it were few enough, and are kept
     * @param columns the names that the step's columns have in the files, by position
     * @param order the order that its rows are meant to have, by further columns
     */
    public record Slot(
            String key, long made, long expires, boolean provisional, List<String> columns, List<SortKey> order) {
        String prefix() {
            return key + "-" + made + "-" + expires + "-";
        }
    }

    /** One of a number of tasks' rows. */
    public record Piece(Slot slot, int tasks, Manifest.Partition rows) {}

    /** The newest whole result that neither its maker nor the caller finds too old. */
    public Optional<CachedSource> find(String key, Duration maxAge, Instant now) {
        return entries()
                .filter(name -> name.group(1).equals(key)
                        && Long.parseLong(name.group(2)) > now.minus(maxAge).toEpochMilli()
                        && Long.parseLong(name.group(3)) > now.toEpochMilli())
                .map(Matcher::group)
                .sorted(Comparator.reverseOrder())
                .flatMap(name -> whole(scratch.cache().resolve(name)).stream())
                .findFirst();
    }

    private Optional<CachedSource> whole(Path entry) {
        List<Piece> pieces = new ArrayList<>();
        try {
            do {
                Path folder = entry.resolve(Integer.toString(pieces.size()));
                pieces.add(new Commits(volume).read(folder, Piece.class));
                if (!pieces.get(pieces.size() - 1).rows().isIntact(folder, volume)) {
                    return Optional.empty();
                }
            } while (pieces.size() < pieces.get(0).tasks());
        } catch (UncheckedIOException unfinished) {
            return Optional.empty();
        }
        if (pieces.get(0).slot().provisional() && !volume.exists(entry.resolve(CONFIRMED))) {
            return Optional.empty();
        }
        return Optional.of(new CachedSource(
                entry.toString(),
                pieces.get(0).slot(),
                0,
                pieces.stream().map(Piece::rows).toList()));
    }

    /**
     * Commits a task's piece, unless another attempt has, and gives the winner's rows.
     *
     * @param lineage of the task's inputs; only pieces that agree on it make one result
     * @param write puts the rows into a folder
     */
    public CachedSource store(
            Slot slot, Share share, Map<String, String> lineage, Function<Path, Manifest.Partition> write) {
        String writer = Digest.of(Json.write(List.of(scratch.job(), scratch.run(), share.count(), lineage)))
                .substring(0, 24);
        Path entry = scratch.cache().resolve(slot.prefix() + writer);
        volume.createFolders(scratch.root(), entry);
        use(entry);
        Commits commits = new Commits(volume);
        Path name = entry.resolve(Integer.toString(share.index()));
        Piece piece = commits.find(name, Piece.class).orElseGet(() -> {
            Path attempt = commits.begin(entry);
            return commits.commit(attempt, name, new Piece(slot, share.count(), write.apply(attempt)), Piece.class);
        });
        return new CachedSource(entry.toString(), slot, share.index(), List.of(piece.rows()));
    }

    /** Says that the run that stored a result has published. */
    public void confirm(Slot slot) {
        entries()
                .map(Matcher::group)
                .filter(name -> name.startsWith(slot.prefix()))
                .forEach(name ->
                        volume.createFolder(scratch.cache().resolve(name).resolve(CONFIRMED)));
    }

    /** Keeps an entry for as long as this run may read it. */
    public void use(Path entry) {
        volume.createFolder(entry.resolve(USER + scratch.job() + "." + scratch.run()));
    }

    /** Removes the entries that have expired, and that no run uses. */
    public void sweep(Instant now) {
        if (volume.exists(scratch.cache())) {
            entries()
                    .filter(name ->
                            Long.parseLong(name.group(3)) < now.minus(GRACE).toEpochMilli())
                    .map(name -> scratch.cache().resolve(name.group()))
                    .filter(entry -> volume.list(entry).stream().noneMatch(this::isLiveUser))
                    .forEach(this::removeIfAllowed);
        }
    }

    private boolean isLiveUser(String name) {
        int dot = name.lastIndexOf('.');
        return name.matches(USER + "[\\w-]+\\.\\d{1,9}")
                && volume.exists(new Scratch(
                                scratch.root(),
                                name.substring(USER.length(), dot),
                                Integer.parseInt(name.substring(dot + 1)))
                        .runFolder());
    }

    private void removeIfAllowed(Path entry) {
        try {
            volume.removeTree(entry);
        } catch (UncheckedIOException e) {
            // It is another user's, whose next job removes it.
        }
    }

    private Stream<Matcher> entries() {
        return volume.list(scratch.cache()).stream().map(NAME::matcher).filter(Matcher::matches);
    }
}
