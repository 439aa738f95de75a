package dev.dataflow.runner.source.format;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.file.Span;
import dev.dataflow.runner.source.type.Field;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Parquet files with one schema, whose columns bear the names that they have in the source. */
public record ParquetLayout(List<Column> columns) implements Layout {
    @Override
    public Optional<String> stored(String column) {
        return columns.stream()
                .filter(stored -> stored.name().equals(column))
                .map(Column::type)
                .findFirst();
    }

    @Override
    public Relation relation(Input input, List<Slice> run, List<Field> fields) {
        // Renaming by position keeps a column called file_index or file_row_number from hiding DuckDB's.
        List<String> aliases = IntStream.range(0, columns.size())
                .mapToObj(index -> "p" + index)
                .toList();
        List<String> names = Column.names(columns);
        Slice first = run.get(0);
        return new Relation(
                reader(input, run.stream().map(Slice::file).toList()) + " AS file(" + Sql.names(aliases) + ")"
                        + (first.isWhole() && first.file().isEntire() ? "" : " WHERE " + rowRange(input, first)),
                fields.stream()
                        .map(field -> aliases.get(names.indexOf(field.name())))
                        .toList());
    }

    static String reader(Input input, List<InputFile> files) {
        return "read_parquet(" + input.paths(files) + ", hive_partitioning = false)";
    }

    /** A piece is a row group. Only a file that two shares divide has its groups looked up, and only by them. */
    private static String rowRange(Input input, Slice slice) {
        List<Long> groups = input.database()
                .query(
                        "SELECT any_value(row_group_num_rows) FROM parquet_metadata("
                                + input.paths(List.of(slice.file())) + ") GROUP BY row_group_id ORDER BY row_group_id",
                        row -> row.getLong(1));
        InputFile file = slice.file();
        Span span = file.span();
        long end = span != null && slice.to() == file.pieces() ? span.end() : file.start() + slice.to();
        return "file_row_number >= " + rowsBefore(groups, file.start() + slice.from()) + " AND file_row_number < "
                + rowsBefore(groups, end);
    }

    private static long rowsBefore(List<Long> groups, long group) {
        return groups.stream().limit(group).mapToLong(Long::longValue).sum();
    }

    @Override
    public DataflowException blame(Input input, InputFile file, QueryException error) {
        Folder folder = input.folder();
        folder.requireComplete(file);
        String reason = error.failure().detail().replace(folder.resolve(file).toString(), folder.show(file));
        return folder.badData(file, "as Parquet", reason + "; replace the file, or set format if it is not Parquet");
    }
}
