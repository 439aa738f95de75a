package dev.dataflow.runner.source;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Format;
import dev.dataflow.model.spec.Read;
import dev.dataflow.model.spec.Window;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.format.Cutter;
import dev.dataflow.runner.source.format.JsonLayout;
import dev.dataflow.runner.source.type.DeclaredSchema;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Shape;
import dev.dataflow.runner.source.watch.Sample;
import dev.dataflow.runner.source.watch.Tree;
import dev.dataflow.runner.source.watch.Watcher;
import dev.dataflow.runner.volume.DataPaths;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that appear under a path. Its batches are {@link FileSource}s.
 *
 * @param root where relative paths start
 * @param mounts the other volumes, into which links may lead
 * @param glob what the path has below the folder; empty for all that is there
 * @param fields the columns, of the files' contents and of their folders, each of which is checked as it is read
 * @param keys the JSON key of each column
 * @param ignoresOthers whether JSON keys and folders' keys that are no columns are left out
 */
public record WatchedSource(
        Read read,
        String root,
        List<String> mounts,
        Folder folder,
        String glob,
        Format format,
        List<Field> fields,
        Map<String, String> keys,
        boolean ignoresOthers)
        implements Unbounded {
    /**
     * The columns as a checkpoint has them.
     *
     * @param options those of the step that they follow from
     */
    record Schema(JsonNode options, Format format, List<Field> fields, Map<String, String> keys) {}

    /**
     * Fixes the columns: as the stream has had them, or else from the step's schema and a sample of the files that are there.
     *
     * @param saved the {@link #schema}s in the stream's last checkpoint
     * @param keepsAll whether the job would write a column that none of its steps names
     */
    public static WatchedSource pin(
            Read read, DataPaths paths, Database database, List<JsonNode> saved, boolean keepsAll) {
        ReadOptions.requireSound(read, database);
        Path path = paths.resolve(read.path());
        Path base = base(path, paths);
        String glob = base.relativize(path).toString();
        Folder folder = new Folder(base.toString(), paths.show(base), ReadOptions.encoding(read));
        Schema schema = saved.stream()
                .filter(earlier ->
                        earlier.path("options").toString().equals(options(read).toString()))
                .map(earlier -> Json.MAPPER.convertValue(earlier, Schema.class))
                .findFirst()
                .orElseGet(() -> sampled(
                        read, folder, new Sample(new Tree(folder, glob, paths), System.currentTimeMillis()), database));
        ReadOptions.requireApplicable(read, schema.format());
        return new WatchedSource(
                read,
                paths.root().toString(),
                paths.mounts().stream().map(Path::toString).toList(),
                folder,
                glob,
                schema.format(),
                schema.fields(),
                schema.keys(),
                schema.format() == Format.TEXT || !keepsAll);
    }

    private static JsonNode options(Read read) {
        return Json.MAPPER
                .<ObjectNode>valueToTree(read)
                .remove(List.of("watch", "eventTime", "maxDelay", "idleTimeout", "lateRows", "badRows"));
    }

    private static Schema sampled(Read read, Folder folder, Sample sample, Database database) {
        Shape.Struct declared = DeclaredSchema.parse(read.schema(), database);
        List<InputFile> all = sample.files();
        // A file with another ending may be about to be renamed.
        List<InputFile> files = all.stream()
                .filter(file -> read.format() != null || ReadOptions.byExtension(file) != null)
                .toList();
        Format format = files.isEmpty() ? ReadOptions.formatOfPath(read) : ReadOptions.format(read, folder, files);
        ReadOptions.requireApplicable(read, format);
        List<InputFile> spans = sample.spans(files, new Cutter(format, read, declared, new Input(database, folder)));
        if (spans.isEmpty() && read.schema() == null && format != Format.TEXT) {
            throw new DataflowException(
                    FailureCode.INPUT_NOT_FOUND,
                    "no file with a whole row matches " + read.path()
                            + " yet, so the stream's columns are unknown; set schema, or add a file first");
        }
        FileSource found = spans.isEmpty() && format != Format.TEXT
                ? FileSources.empty(read, declared, folder)
                : FileSources.surveyed(read, format, declared, new Input(database, folder), spans);
        List<Field> fields = Stream.concat(found.fields().stream(), found.partitions().stream())
                .map(field -> Cutter.spelled(format, read, field).checked())
                .toList();
        Map<String, String> keys = new TreeMap<>();
        fields.forEach(field -> keys.put(field.name(), field.name()));
        found.layouts().stream()
                .filter(JsonLayout.class::isInstance)
                .forEach(layout -> keys.putAll(((JsonLayout) layout).keys()));
        return new Schema(options(read), format, fields, keys);
    }

    /** The folder under which files are named. It depends only on how the path is written, as positions hold such names. */
    private static Path base(Path path, DataPaths paths) {
        Path base = path.startsWith(paths.root()) ? paths.root() : requireNonNull(path.getRoot());
        for (Path name : base.relativize(path)) {
            boolean mayBeFile =
                    base.resolve(name).equals(path) && name.toString().matches("[^=]*\\.[^=]*");
            if (mayBeFile || name.toString().matches("(?s).*[*?\\[{].*")) {
                break;
            }
            base = base.resolve(name);
        }
        return base;
    }

    /** Whether rows that cannot be read are left to {@link BadRowSource#ofBatch}. */
    public boolean setsAside() {
        return read.badRows() != null;
    }

    @Override
    public List<Column> columns() {
        return fields.stream().map(Field::column).toList();
    }

    @Override
    public String identity() {
        return "watch " + Path.of(folder.shown(), glob);
    }

    @Override
    public String place() {
        return "watch " + (folder.shown().isEmpty() ? "" : folder.shown() + "/");
    }

    @Override
    public JsonNode schema() {
        return Json.MAPPER.valueToTree(new Schema(options(read), format, fields, keys));
    }

    @Override
    public Enumerator open(Database database, @Nullable JsonNode position) {
        DataPaths paths =
                new DataPaths(Path.of(root), mounts.stream().map(Path::of).toList());
        return new Watcher(
                new Tree(folder, glob, paths),
                new WatchedReader(this, database),
                Window.duration(requireNonNull(read.watch())).toMillis(),
                position);
    }
}
