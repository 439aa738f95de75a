package dev.dataflow.runner.source;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.spec.Format;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.format.CsvLayout;
import dev.dataflow.runner.source.format.Cutter;
import dev.dataflow.runner.source.format.Cutter.Portion;
import dev.dataflow.runner.source.format.JsonLayout;
import dev.dataflow.runner.source.format.Layout;
import dev.dataflow.runner.source.format.Mark;
import dev.dataflow.runner.source.format.ParquetLayout;
import dev.dataflow.runner.source.format.Quiet;
import dev.dataflow.runner.source.type.DeclaredSchema;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Names;
import dev.dataflow.runner.source.type.Shape;
import dev.dataflow.runner.source.watch.Watcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Fits the files that come to a stream into its columns. */
final class WatchedReader implements Watcher.Reader {
    private static final int CACHED_FOLDERS = 1000;
    private final WatchedSource source;
    private final Input input;
    private final Cutter cutter;
    private final Map<String, List<Field>> partitionsByFolder = new HashMap<>();

    WatchedReader(WatchedSource source, Database database) {
        this.source = source;
        this.input = new Input(database, source.folder());
        this.cutter = new Cutter(
                source.format(),
                source.read(),
                DeclaredSchema.parse(source.read().schema(), database),
                input);
    }

    @Override
    public boolean mayGrow() {
        return source.format() != Format.PARQUET;
    }

    @Override
    public Portion cut(InputFile file, Mark from, long maxBytes, Quiet quiet) {
        // A file with another ending may be about to be renamed.
        if (source.read().format() == null && ReadOptions.byExtension(file) == null && quiet != Quiet.ABANDONED) {
            return Portion.nothing(from, false);
        }
        if (ReadOptions.format(source.read(), source.folder(), List.of(file)) != source.format()) {
            throw source.folder()
                    .badData(
                            file,
                            "by its name",
                            "it differs in format from the stream's other files; narrow path to one extension with a glob");
        }
        Portion portion = cutter.cut(file, from, maxBytes, quiet);
        if (portion.file() == null) {
            return portion;
        }
        partitions(file);
        return new Portion(portion.file(), fitted(file, portion.layout()), portion.next(), portion.isLast());
    }

    private Layout fitted(InputFile file, Layout layout) {
        if (layout instanceof CsvLayout csv) {
            return new CsvLayout(
                    csv.grid(), matched(file, "line " + Math.max(1, csv.grid().linesAbove()), csv.columns()));
        }
        if (layout instanceof ParquetLayout parquet) {
            List<Column> stored = parquet.columns();
            List<String> names = matched(file, "as Parquet", Column.names(stored));
            return new ParquetLayout(IntStream.range(0, names.size())
                    .mapToObj(index ->
                            new Column(names.get(index), stored.get(index).type()))
                    .toList());
        }
        if (layout instanceof JsonLayout json) {
            List<Field> nested = source.fields().stream()
                    .filter(field -> !(field.shape() instanceof Shape.Leaf))
                    .toList();
            return new JsonLayout(
                    json.array(),
                    json.lines(),
                    true,
                    source.keys(),
                    new JsonLayout.Expected(nested, source.ignoresOthers()));
        }
        return layout;
    }

    /** The stream's column for each name of a header. Where names differ only in letter case, that tells them apart. */
    private List<String> matched(InputFile file, String place, List<String> header) {
        List<String> resolved = new Names(List.of(header)).resolve(header);
        boolean clashes = header.stream().map(Names::fold).distinct().count() < header.size();
        return resolved.stream()
                .map(name -> source.fields().stream()
                        .map(Field::name)
                        .filter(known -> clashes ? known.equals(name) : Names.same(known, name))
                        .findFirst()
                        .orElseThrow(() -> source.folder()
                                .badData(
                                        file,
                                        place,
                                        "the column " + name + " is not among the stream's, which are "
                                                + String.join(", ", Column.names(source.columns()))
                                                + "; add it to schema, or move the file out of path")))
                .toList();
    }

    private List<Field> partitions(InputFile file) {
        if (partitionsByFolder.size() > CACHED_FOLDERS) {
            partitionsByFolder.clear();
        }
        return partitionsByFolder.computeIfAbsent(
                file.name().substring(0, file.name().lastIndexOf('/') + 1),
                folder -> Partitions.among(source.fields(), source.ignoresOthers(), file, input));
    }

    @Override
    public Source batch(List<Portion> portions) {
        Map<Layout, Integer> layouts = new LinkedHashMap<>();
        List<InputFile> files = new ArrayList<>();
        for (Portion portion : portions) {
            files.add(requireNonNull(portion.file())
                    .withLayout(layouts.computeIfAbsent(portion.layout(), added -> layouts.size())));
        }
        List<Field> partitions = files.stream()
                .flatMap(file -> partitions(file).stream())
                .distinct()
                .toList();
        return new FileSource(
                source.folder(), List.copyOf(layouts.keySet()), source.fields(), partitions, files, source.setsAside());
    }
}
