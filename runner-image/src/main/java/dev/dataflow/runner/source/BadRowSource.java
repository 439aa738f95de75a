package dev.dataflow.runner.source;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Slice;
import dev.dataflow.runner.source.format.Rows;
import dev.dataflow.runner.source.format.Sieve;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The rows that a source leaves out since they cannot be read. It reads whole files, so as to know their lines. */
public record BadRowSource(FileSource of) implements Source {
    private static final int FIRST_ROWS = 10_000;
    public static final List<Column> COLUMNS = List.of(
            new Column("file", "VARCHAR"),
            new Column("line", "BIGINT"),
            new Column("reason", "VARCHAR"),
            new Column("text", "VARCHAR"));

    /** The rows that a batch of a {@link WatchedSource} leaves out. */
    public static BadRowSource ofBatch(Source batch) {
        return new BadRowSource((FileSource) batch);
    }

    @Override
    public List<Column> columns() {
        return COLUMNS;
    }

    @Override
    public long bytes() {
        return of.bytes();
    }

    @Override
    public int maxTasks() {
        return Math.max(1, of.files().size());
    }

    /** Refuses files that lie in the folder for bad rows, where links may have led. */
    public void requireApartFrom(Path folder) {
        for (InputFile file : Files.isDirectory(folder) ? of.files() : List.<InputFile>of()) {
            if (of.folder().realPath(file).startsWith(folder)) {
                throw new DataflowException(
                        FailureCode.OUTPUT_REFUSED,
                        of.folder().show(file) + " lies in badRows.path; give badRows a folder of its own");
            }
        }
    }

    /** Fails at once where the first rows hold too many, since the few that are left may give misleading types. */
    void requireFewAtStart(long max, Database database) {
        Rows rows = of.rows(database);
        try {
            rows.over(
                    of.files().subList(0, 1),
                    run -> select(rows, run, " LIMIT " + FIRST_ROWS),
                    bad -> database.strings("SELECT count(*) FROM (" + atMost(max, "(" + bad + ")") + ")"));
        } finally {
            rows.input().close();
        }
    }

    /** A SELECT of all of a relation with these columns, which fails and names the first row if there are too many. */
    public static String atMost(long max, String from) {
        String failure =
                Sql.text("more rows cannot be read than the " + max + " that badRows.max allows. The first is ")
                        + " || arg_min(concat(file, ', line ', line, ': ', reason), (file, line)) OVER ()";
        return "SELECT * FROM " + from + " QUALIFY CASE WHEN count(*) OVER () > " + max + " THEN error(" + failure
                + ") ELSE true END";
    }

    @Override
    public Scan scan(Database database, List<Column> wanted, Share share) {
        List<Slice> slices =
                Slice.of(of.files().stream().map(file -> file.inPieces(1)).toList(), share);
        if (slices.isEmpty()) {
            return () -> Sql.empty(wanted);
        }
        Rows rows = of.rows(database);
        return new FileScan(
                of,
                rows,
                slices,
                List.of(),
                run -> Sql.select(
                        wanted.stream().map(column -> Sql.name(column.name())).toList(),
                        "(" + select(rows, run, "") + ")"));
    }

    private String select(Rows rows, Rows.Run run, String limit) {
        List<String> names = run.slices().stream()
                .map(slice -> Sql.text(of.folder().show(slice.file())))
                .toList();
        return "SELECT " + PerFile.pick(names, name -> name)
                + " AS file, line_number AS line, reason, raw AS text FROM ("
                + Sieve.of(of.fields()).verdicts(rows.input(), run) + limit + ") WHERE reason IS NOT NULL";
    }
}
