package dev.dataflow.bench;

import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBAppender;

/** A TPC-H table in Parquet, with the types of the specification. */
record TpchInput(TpchTable<?> table) implements Input {
    /** A file's rows are held in memory while it is written, so the files grow in number and not in size. */
    private static final int FILES_PER_SCALE = 2;

    private static final int MIN_FILES = 4;

    static Optional<Input> named(String name) {
        return TpchTable.getTables().stream()
                .filter(table -> table.getTableName().equals(name))
                .findFirst()
                .map(TpchInput::new);
    }

    @Override
    public String name() {
        return table.getTableName();
    }

    @Override
    public String format() {
        return "parquet";
    }

    @Override
    public void generate(Path folder, DataCache cache) throws InterruptedException {
        int parts = Math.max(MIN_FILES, (int) Math.ceil(cache.scale() * FILES_PER_SCALE));
        ExecutorService pool = Executors.newFixedThreadPool(Machine.cores());
        try {
            List<Future<?>> files = new ArrayList<>();
            for (int part = 1; part <= parts; part++) {
                int number = part;
                Path file = folder.resolve(String.format(Locale.ROOT, "part-%05d.parquet", part));
                files.add(pool.submit(() -> {
                    write(table, cache.scale(), number, parts, file);
                    return file;
                }));
            }
            for (Future<?> file : files) {
                file.get();
            }
        } catch (ExecutionException e) {
            throw new BenchException("Could not generate " + name() + ": " + e.getCause(), e);
        } finally {
            // After a failure the folder is removed, and nothing may still be writing into it.
            pool.shutdownNow();
            pool.awaitTermination(1, TimeUnit.MINUTES);
        }
    }

    private static <E extends TpchEntity> void write(TpchTable<E> table, double scale, int part, int parts, Path file)
            throws SQLException {
        Iterator<E> rows = table.createGenerator(scale, part, parts).iterator();
        if (!rows.hasNext()) {
            // The tables of a fixed size come whole in their first part.
            return;
        }
        List<TpchColumn<E>> columns = table.getColumns();
        try (Duck duck = new Duck(file.resolveSibling("."))) {
            duck.execute(columns.stream()
                    .map(column -> Duck.name(column.getColumnName()) + " " + type(column))
                    .collect(joining(", ", "CREATE TABLE generated (", ")")));
            try (DuckDBAppender appender = duck.appender("generated")) {
                while (rows.hasNext()) {
                    E row = rows.next();
                    appender.beginRow();
                    for (TpchColumn<E> column : columns) {
                        append(appender, column, row);
                    }
                    appender.endRow();
                }
            }
            duck.execute("COPY generated TO " + Duck.text(file) + " (FORMAT parquet)");
        }
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INTEGER";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(15, 2)";
            case VARCHAR -> "VARCHAR";
        };
    }

    private static <E extends TpchEntity> void append(DuckDBAppender appender, TpchColumn<E> column, E row)
            throws SQLException {
        switch (column.getType().getBase()) {
            case IDENTIFIER -> appender.append(column.getIdentifier(row));
            case INTEGER -> appender.append(column.getInteger(row));
            case DATE -> appender.appendEpochDays(column.getDate(row));
            // The generator counts in hundredths and divides last, so rounding gives its exact value back.
            case DOUBLE -> appender.appendDecimal(Math.round(column.getDouble(row) * 100));
            case VARCHAR -> appender.append(column.getString(row));
        }
    }
}
