package dev.dataflow.runner.source;

import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.format.Layout;
import dev.dataflow.runner.source.format.Rows;
import dev.dataflow.runner.source.format.Sieve;
import dev.dataflow.runner.source.type.Field;
import java.util.List;
import java.util.stream.Stream;

/**
 * Pinned files.
 *
 * @param fields the columns of the files' contents; one that a file lacks is NULL in its rows
 * @param partitions the columns of {@code key=value} folders, which follow the others. In a stream they are
 *     among the fields too, and stand in where a row has no value of its own.
 * @param setsAside whether rows that cannot be read are left to a {@link BadRowSource}
 */
public record FileSource(
        Folder folder,
        List<Layout> layouts,
        List<Field> fields,
        List<Field> partitions,
        List<InputFile> files,
        boolean setsAside)
        implements Source {
    Rows rows(Database database) {
        return new Rows(new Input(database, folder), layouts, setsAside ? Sieve.of(fields) : null);
    }

    @Override
    public List<Column> columns() {
        return Stream.concat(fields.stream(), partitions.stream())
                .map(Field::column)
                .distinct()
                .toList();
    }

    @Override
    public long bytes() {
        return files.stream().mapToLong(InputFile::bytes).sum();
    }

    @Override
    public int maxTasks() {
        return (int)
                Math.max(1, Math.min(files.stream().mapToLong(InputFile::pieces).sum(), Integer.MAX_VALUE));
    }

    @Override
    public Source narrowed(Database database, String condition) {
        return partitions.isEmpty() || files.isEmpty() || files.get(0).span() != null
                ? this
                : new FileSource(
                        folder,
                        layouts,
                        fields,
                        partitions,
                        Partitions.matching(files, partitions, condition, database),
                        setsAside);
    }

    @Override
    public Scan scan(Database database, List<Column> wanted, Share share) {
        List<Slice> slices = Slice.of(files, share);
        return slices.isEmpty() ? () -> Sql.empty(wanted) : FileScan.of(this, database, wanted, slices);
    }
}
