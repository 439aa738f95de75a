package dev.dataflow.runner.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Format;
import dev.dataflow.model.spec.Write;
import dev.dataflow.runner.commit.Commits;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.commit.ParquetFiles;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Compression;
import dev.dataflow.runner.volume.DataPaths;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes one task's files for a sink, into a folder of its own in the sink's staging folder. */
public record SinkFiles(SinkTarget target, Scratch scratch, Database database, Volume volume) {

    /** What Hive and Spark escape in the name of a folder. */
    private static final Pattern ESCAPED = Pattern.compile("[\\x00-\\x1f\\x7f\"#%'*/:=?\\\\{\\[\\]^]|^[._]");

    /** The column that DuckDB partitions by. Its own names for folders would confuse NULL with 'NULL'. */
    public static String partitionColumn(int index, String value) {
        return Sql.as("coalesce('v' || " + Sql.cast(value, "VARCHAR") + ", 'n')", "_p" + index);
    }

    /**
     * Gives at least one file, so that the columns are kept where there are no rows.
     *
     * @param partitionBy the names of the keys, whose {@link #partitionColumn}s end the query's select list
     * @param keepsOrder whether the rows must stay in the query's order, even if that leaves cores idle
     * @param parent the sink's staging folder, or one in it
     * @param stem the start of the files' names
     */
    public List<Manifest.Staged> write(
            String query, List<String> partitionBy, boolean keepsOrder, Path parent, String stem) {
        Path folder = new Commits(volume).begin(parent);
        String keys = IntStream.range(0, partitionBy.size())
                .mapToObj(index -> "_p" + index)
                .collect(joining(", "));
        List<Manifest.Staged> files =
                keys.isEmpty() ? List.of() : partitioned(query, keys, partitionBy, keepsOrder, folder, stem);
        if (files.isEmpty()) {
            String rows = keys.isEmpty() ? query : "SELECT * EXCLUDE (" + keys + ") FROM (" + query + ") LIMIT 0";
            String partition = partitionBy.stream()
                    .map(key -> escape(key) + "=" + DataPaths.NULL_PARTITION + "/")
                    .collect(joining());
            files = List.of(new Manifest.Staged(
                    single(rows, keepsOrder, folder.resolve("part")), partition + stem + target.extension()));
        }
        volume.sync(folder);
        return files;
    }

    private Manifest.DataFile single(String query, boolean keepsOrder, Path file) {
        String order = keepsOrder ? "" : ", PRESERVE_ORDER false";
        Path staging = target.staging(scratch);
        if (target.format() == Format.PARQUET) {
            return ParquetFiles.write(query, file, options(query) + order, staging, database, volume)
                    .get(0);
        }
        // DuckDB does not check its close, where NFS reports a failed write. This channel hears of the failure too.
        try (FileChannel witness = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            long rows = copy(query, file, ", USE_TMP_FILE false" + order);
            witness.force(true);
            return new Manifest.DataFile(staging.relativize(file).toString(), rows, volume.size(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Manifest.Staged> partitioned(
            String query, String keys, List<String> names, boolean keepsOrder, Path folder, String stem) {
        Path staging = target.staging(scratch);
        String options = ", PARTITION_BY (" + keys + "), FILENAME_PATTERN '{i}'";
        String threads = database.strings("SELECT current_setting('threads')").get(0);
        // Only on one thread does a partitioned write keep the order.
        database.execute("SET threads = " + (keepsOrder ? "1" : threads));
        List<Manifest.DataFile> files = new ArrayList<>();
        if (target.format() == Format.PARQUET) {
            files.addAll(ParquetFiles.write(query, folder, options(query) + options, staging, database, volume));
        } else {
            long rows = copy(query, folder, options);
            for (Path file : filesIn(folder, names.size()).toList()) {
                volume.sync(file);
                files.add(new Manifest.DataFile(staging.relativize(file).toString(), rowsIn(file), volume.size(file)));
            }
            if (files.stream().mapToLong(Manifest.DataFile::rows).sum() != rows) {
                throw new DataflowException(
                        FailureCode.STORAGE_ERROR, "the files in " + folder + " lack rows that were written to them");
            }
        }
        database.execute("SET threads = " + threads);
        return files.stream()
                .map(file -> new Manifest.Staged(
                        file, published(folder.relativize(staging.resolve(file.path())), names, stem)))
                .toList();
    }

    /**
     * Counts the rows that end in a file. DuckDB names a partition's files itself, so no channel can witness their
     * close; but a failed write loses a row's end, unless it lies wholly inside a row of several pages.
     */
    private long rowsIn(Path file) {
        boolean isCsv = target.format() == Format.CSV;
        try (InputStream stream = Compression.of(target.extension()).expand(Files.newInputStream(file))) {
            byte[] bytes = new byte[1 << 16];
            boolean quoted = false;
            long rows = isCsv ? -1 : 0;
            for (int length = stream.read(bytes); length >= 0; length = stream.read(bytes)) {
                for (int at = 0; at < length; at++) {
                    if (bytes[at] == '"') {
                        quoted = isCsv && !quoted;
                    } else if (bytes[at] == '\n' && !quoted) {
                        rows++;
                    }
                }
            }
            return rows;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Stream<Path> filesIn(Path folder, int depth) {
        return volume.list(folder).stream()
                .map(folder::resolve)
                .flatMap(entry -> depth == 0 ? Stream.of(entry) : filesIn(entry, depth - 1));
    }

    private long copy(String query, Path to, String more) {
        return database.update("COPY (" + query + ") TO " + Sql.text(to.toString()) + " ("
                + FileFormat.of(target.format()).options() + options(query) + more + ")");
    }

    private String options(String query) {
        Write.Compression compression = target.spec().compression();
        // A reader would take the ; in a lone name such as a;b for the delimiter.
        boolean quoted = target.format() == Format.CSV
                && database.describe(query).stream()
                        .anyMatch(column -> column.name().matches("(?s).*[;|\t].*"));
        return (compression == null
                        ? ""
                        : ", COMPRESSION "
                                + (compression == Write.Compression.NONE
                                        ? "uncompressed"
                                        : compression.name().toLowerCase(Locale.ROOT)))
                + (quoted ? ", FORCE_QUOTE *" : "");
    }

    /** The path in the sink of a file that DuckDB has named {@code _p0=.../N.ext}. */
    private String published(Path written, List<String> keys, String stem) {
        StringBuilder path = new StringBuilder();
        for (int level = 0; level < keys.size(); level++) {
            String folder = written.getName(level).toString();
            String value = URLDecoder.decode(folder.substring(folder.indexOf('=') + 1), UTF_8);
            String name = escape(keys.get(level)) + "="
                    + (value.equals("n") ? DataPaths.NULL_PARTITION : escape(value.substring(1)));
            if (name.getBytes(UTF_8).length > 255) {
                throw new DataflowException(target.refusal("cannot have a folder with a name as long as " + name));
            }
            path.append(name).append('/');
        }
        int number = Integer.parseInt(written.getFileName().toString().replaceFirst("\\..*", ""));
        return path + stem + String.format(Locale.ROOT, "-%05d", number) + target.extension();
    }

    static String escape(String text) {
        return ESCAPED.matcher(text)
                .replaceAll(found -> "%"
                        + HexFormat.of().withUpperCase().toHexDigits((byte)
                                found.group().charAt(0)));
    }
}
