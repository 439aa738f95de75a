package dev.dataflow.runner.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.TableFunctions;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.duckdb.DuckDBTableFunction;
import org.jspecify.annotations.Nullable;

/**
 * A folder's files, as one database reads them. DuckDB decodes few character sets, so it gets a UTF-8 copy of a file in
 * any other, which lies in its spill folder.
 */
public final class Input {

    /** A file that has been left alone for this long is unlikely to grow while it is read. */
    private static final long RESTED_MICROS = 10_000_000;

    /** For files below this size, DuckDB's JSON reader spends more on opening than it gains in reading. */
    public static final int SMALL_FILE_BYTES = 32 << 10;

    private final Database database;
    private final Folder folder;
    private final Map<String, Path> copies = new ConcurrentHashMap<>();

    private final Queue<TableFunctions.Registered> functions = new ConcurrentLinkedQueue<>();
    private final Set<InputFile> takenWhole = ConcurrentHashMap.newKeySet();
    private volatile @Nullable IOException lastFailure;

    /** A table function's access to files. */
    public interface Access<T> {
        T run() throws IOException;
    }

    public Input(Database database, Folder folder) {
        this.database = database;
        this.folder = folder;
    }

    public Database database() {
        return database;
    }

    public Folder folder() {
        return folder;
    }

    /** The first arguments of DuckDB's JSON reader, for whole files that are compressed alike. */
    public String arguments(List<Slice> run) {
        boolean copied = !folder.isUtf8();
        List<Path> paths = run.stream().map(Slice::file).map(this::utf8).toList();
        Compression compression = copied ? Compression.NONE : run.get(0).file().compression();
        return Sql.files(paths) + ", hive_partitioning = false, compression = " + Sql.text(compression.option());
    }

    /**
     * Whether DuckDB may read the spans of some watched files by their paths, as they are all that the files hold. It would
     * also read what is appended meanwhile, so {@link #requireUnchanged} then no longer lets them grow.
     */
    public boolean takesWhole(List<Slice> run) {
        long rested = System.currentTimeMillis() * 1000 - RESTED_MICROS;
        boolean takes = run.stream().mapToLong(Slice::bytes).sum() / run.size() >= SMALL_FILE_BYTES
                && run.stream()
                        .allMatch(slice -> slice.isWhole()
                                && slice.file().start() == 0
                                && slice.file().modified() < rested
                                && folder.isPlain(slice.file())
                                && folder.hasPinnedSize(slice.file()));
        if (takes) {
            run.forEach(slice -> takenWhole.add(slice.file()));
        }
        return takes;
    }

    public void requireUnchanged(InputFile file) {
        folder.requireUnchanged(file);
        if (takenWhole.contains(file) && !folder.hasPinnedSize(file)) {
            throw folder.changed(file, "changed");
        }
    }

    /** The list of files as they are stored. */
    public String paths(List<InputFile> files) {
        return Sql.files(files.stream().map(folder::resolve).toList());
    }

    private Path utf8(InputFile file) {
        return folder.isUtf8() ? folder.resolve(file) : copyOnce(file);
    }

    private Path copyOnce(InputFile file) {
        return copies.computeIfAbsent(file.name(), name -> copy(file));
    }

    private Path copy(InputFile file) {
        return folder.read(file, text -> {
            Path copy = temporaryFile(database);
            try (Writer out = Files.newBufferedWriter(copy, UTF_8)) {
                text.transferTo(out);
            }
            return copy;
        });
    }

    /** A new file on local disk, which goes when the database closes, if not before. */
    public static Path temporaryFile(Database database) throws IOException {
        Path spill = Path.of(
                database.strings("SELECT current_setting('temp_directory')").get(0));
        return Files.createTempFile(Files.createDirectories(spill), "file-", "");
    }

    /** Registers a table function that reads some slices, and gives its call. */
    public String call(DuckDBTableFunction<?, ?, ?> function, List<Slice> slices) {
        // Making a copy queries the database, which a running function must not do.
        slices.forEach(slice -> utf8(slice.file()));
        TableFunctions.Registered registered = database.register(function);
        functions.add(registered);
        return registered.call();
    }

    /** Remembers how an access fails, since DuckDB reports whatever a table function throws as wrong data. */
    public <T> T watched(Access<T> access) throws IOException {
        try {
            return access.run();
        } catch (IOException e) {
            lastFailure = e;
            throw e;
        }
    }

    /** Why a query failed, if an access failed that succeeds when it is tried again. */
    public Optional<DataflowException> passingFailure() {
        return Optional.ofNullable(lastFailure).map(error -> Folder.unreadable(folder.shown(), error));
    }

    public InputStream openUtf8(InputFile file) throws IOException {
        InputStream text = folder.isUtf8() ? folder.open(file) : Files.newInputStream(utf8(file));
        return file.span() == null ? text : Folder.upTo(file.span().end(), text);
    }

    /** The text from an offset on. */
    public InputStream openUtf8(InputFile file, long offset) throws IOException {
        InputStream text = openUtf8(file);
        try {
            text.skipNBytes(offset);
            return text;
        } catch (IOException e) {
            text.close();
            throw e;
        }
    }

    /** Frees the copies and the table functions; no query that has been made from this input may run afterwards. */
    public void close() {
        functions.forEach(function -> function.remove().run());
        functions.clear();
        for (Path copy : copies.values()) {
            try {
                Files.deleteIfExists(copy);
            } catch (IOException e) {
                throw Folder.unreadable(copy.toString(), e);
            }
        }
        copies.clear();
    }
}
