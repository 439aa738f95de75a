package dev.dataflow.runner.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.spec.Read;
import dev.dataflow.runner.duckdb.Budget;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.volume.DataPaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A folder of files, read as a job reads them: pinned, stored as JSON, and then scanned share by share. */
final class Inputs implements BeforeEachCallback, AfterEachCallback {
    private Path home;
    private Database database;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        home = Files.createTempDirectory("volume");
        database = new Database(new Budget(1L << 30, 2, home.resolve("spill")), "UTC");
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        database.close();
        try (Stream<Path> all = Files.walk(home)) {
            for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    Database database() {
        return database;
    }

    Path path(String name) {
        return home.resolve("data").resolve(name);
    }

    Inputs with(String name, String text) {
        return with(name, text.getBytes(UTF_8));
    }

    Inputs with(String name, byte[] bytes) {
        try {
            Files.createDirectories(path(name).getParent());
            Files.write(path(name), bytes);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Inputs append(String name, String text) {
        return append(name, text.getBytes(UTF_8));
    }

    Inputs append(String name, byte[] bytes) {
        return change(() -> Files.write(
                Files.createDirectories(path(name).getParent())
                        .resolve(path(name).getFileName()),
                bytes,
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND));
    }

    Inputs move(String from, String to) {
        return change(() -> Files.move(
                path(from),
                Files.createDirectories(path(to).getParent()).resolve(path(to).getFileName()),
                StandardCopyOption.ATOMIC_MOVE));
    }

    Inputs delete(String name) {
        return change(() -> Files.deleteIfExists(path(name)));
    }

    Inputs change(Input.Access<?> change) {
        try {
            change.run();
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a query's rows as the sinks do. */
    Inputs copy(String query, String name, String... options) {
        with(name, "");
        String all = Stream.concat(Stream.of("USE_TMP_FILE false"), Stream.of(options))
                .collect(joining(", "));
        database.execute("COPY (" + query + ") TO " + Sql.text(path(name).toString()) + " (" + all + ")");
        return this;
    }

    /** Takes the options as names and values in turn. */
    Source pin(String path, Object... options) {
        Map<Object, Object> fields = new HashMap<>(Map.of("path", path));
        for (int index = 0; index < options.length; index += 2) {
            fields.put(options[index], options[index + 1]);
        }
        Read read = Json.MAPPER.convertValue(fields, Read.class);
        DataPaths paths = new DataPaths(path(""), List.of());
        // A stream with a schema stands for a job that names its columns, and one without for a job that writes all.
        Source source = read.watch() == null
                ? FileSources.pin(read, paths, database)
                : WatchedSource.pin(read, paths, database, List.of(), read.schema() == null);
        Source stored = Json.read(Json.write(source), Source.class);
        assertThat(stored).isEqualTo(source);
        return stored;
    }

    /** The columns, and then each row, with texts in quotes and a bar between values. */
    List<String> read(String path, Object... options) {
        Source source = pin(path, options);
        String header = source.columns().stream()
                .map(column -> column.name() + " " + column.type())
                .collect(joining(", "));
        return Stream.concat(Stream.of(header), rows(source, 1).stream()).toList();
    }

    List<String> rows(Source source, int shares) {
        return IntStream.range(0, shares)
                .mapToObj(index -> rows(source, source.columns(), new Share(index, shares)))
                .flatMap(List::stream)
                .toList();
    }

    List<String> rows(Source source, List<Column> wanted, Share share) {
        Source.Scan scan = source.scan(database, wanted, share);
        String values = wanted.stream().map(Inputs::shown).collect(joining(" || '|' || "));
        try {
            List<String> rows = database.strings("WITH input AS (" + scan.query() + ") SELECT "
                    + (values.isEmpty() ? "''" : values) + " FROM input");
            assertThat(wanted.isEmpty() ? wanted : database.describe(scan.query()))
                    .extracting(Column::name)
                    .isEqualTo(Column.names(wanted));
            scan.verify();
            return rows;
        } catch (QueryException e) {
            throw new DataflowException(scan.explain(e).orElseThrow(() -> e));
        } finally {
            scan.close();
        }
    }

    private static String shown(Column column) {
        String mark = Sql.text(column.type().equals("VARCHAR") ? "'" : "");
        return "coalesce(" + mark + " || " + Sql.cast(Sql.name(column.name()), "VARCHAR") + " || " + mark + ", 'NULL')";
    }

    /** The reason and the message with which reading fails. */
    String refusal(String path, Object... options) {
        return refusal(() -> read(path, options));
    }

    static String refusal(Runnable work) {
        DataflowException refused = catchThrowableOfType(DataflowException.class, work::run);
        assertThat(refused).as("a refusal").isNotNull();
        return refused.failure().code().reason() + ": " + refused.getMessage();
    }
}
