package dev.dataflow.runner.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A folder's files, as one database reads them. DuckDB decodes few character sets, so it gets a UTF-8 copy of a file in
 * any other, which lies in its spill folder.
 */
public final class Input {
    private final Database database;
    private final Folder folder;
    private final Map<String, Path> copies = new HashMap<>();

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

    /** The first arguments of DuckDB's CSV and JSON readers, for whole files that are compressed alike. */
    public String arguments(List<Slice> run) {
        List<InputFile> files = run.stream().map(Slice::file).toList();
        Compression compression = folder.isUtf8() ? files.get(0).compression() : Compression.NONE;
        return paths(files) + ", hive_partitioning = false, compression = " + Sql.text(compression.option());
    }

    /** The list of files for any of DuckDB's readers. */
    public String paths(List<InputFile> files) {
        return Sql.files(files.stream().map(this::utf8).toList());
    }

    Path utf8(InputFile file) {
        return folder.isUtf8() ? folder.resolve(file) : copies.computeIfAbsent(file.name(), name -> copy(file));
    }

    private Path copy(InputFile file) {
        Path spill = Path.of(
                database.strings("SELECT current_setting('temp_directory')").get(0));
        return folder.read(file, text -> {
            Path copy = Files.createTempFile(Files.createDirectories(spill), "decoded-", "");
            try (Writer out = Files.newBufferedWriter(copy, UTF_8)) {
                text.transferTo(out);
            }
            return copy;
        });
    }

    InputStream openUtf8(InputFile file) throws IOException {
        return folder.isUtf8() ? folder.open(file) : Files.newInputStream(utf8(file));
    }

    /** Frees the disk space of the copies; no query made from this input may run afterwards. */
    public void discardCopies() {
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
