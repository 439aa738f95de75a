package dev.dataflow.runner.task;

import static java.util.Objects.requireNonNull;

import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.exchange.ExchangeReader;
import dev.dataflow.runner.exchange.ExchangeWriter;
import dev.dataflow.runner.exchange.Spread;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.State;
import dev.dataflow.runner.segment.Round;
import dev.dataflow.runner.source.Share;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One task's part of an operator's {@link State}. */
final class StateTable {
    /** Below this, a table is not worth compacting. */
    private static final long FEW_ROWS = 10_000;

    private final Operator operator;
    private final State state;
    private final Engine.Task task;
    private final Database database;
    private final Volume volume;
    private final String table;
    private long rows;
    private long compactAt = FEW_ROWS;

    StateTable(Operator operator, State state, Engine.Task task, Database database, Volume volume) {
        this.operator = operator;
        this.state = state;
        this.task = task;
        this.database = database;
        this.volume = volume;
        this.table = State.table(state.key());
    }

    /** Takes the operator's input of a turn, if it has any, and gives its SELECT if that has rows to give. */
    Optional<Relations.Relation> advance(Pass pass) {
        Round round = requireNonNull(pass.turn().round());
        if (pass.turn().number() == 0) {
            open(round.restore());
        }
        String input = Operator.input(operator.id(), 0);
        boolean fed = pass.relations().has(input);
        Round.Closed closed = requireNonNull(round.closed().get(state.key()));
        boolean closes = closed.after() > closed.before();
        Runnable add = () -> rows += pass.relations()
                .run(
                        new Relations.Relation(state.add(), List.of(input), operator.step()),
                        query -> database.update("INSERT INTO " + table + " " + query));
        if (fed && state.waits()) {
            add.run();
        } else if (fed) {
            pass.afterwards(add);
        }
        pass.afterwards(() -> tidy(closes, pass.relations()));
        if (round.stateFolder() != null) {
            pass.afterwards(() -> save(Path.of(requireNonNull(round.stateFolder())), pass));
        }
        return Optional.of(new Relations.Relation(
                        operator.sql(), state.waits() ? List.of() : List.of(input), operator.step()))
                .filter(select -> state.waits() ? closes && rows > 0 : fed);
    }

    /** Of all tasks' saved rows, it takes those that the exchange now sends to this task. */
    private void open(Round.@Nullable Restore restore) {
        database.execute("CREATE TEMP TABLE " + table + " AS " + state.empty() + " WITH NO DATA");
        if (restore == null) {
            return;
        }
        Path folder = Path.of(restore.folder());
        List<Manifest.Partition> parts =
                requireNonNull(restore.states().get(state.key())).parts();
        String columns = Sql.names(Column.names(database.describe("FROM " + table)));
        Spread spread = operator.feeds().get(0).spread();
        Share share = task.share();
        rows = database.update("INSERT INTO " + table + " SELECT * FROM ("
                + ExchangeReader.whole(
                        parts.stream().map(part -> Map.entry(folder, part)).toList(), volume)
                + ") AS saved(" + columns + ")"
                + (share.count() == 1
                        ? ""
                        : " WHERE " + spread.bucket("saved", share.count()) + " = " + share.index()));
    }

    /** Compacts the table whenever it has doubled, or less often where that gains little. */
    private void tidy(boolean closes, Relations relations) {
        if (closes && rows > 0) {
            replace(state.keep(), relations);
        }
        String compact = state.compact();
        if (compact != null && rows >= compactAt) {
            long before = rows;
            replace(compact, relations);
            compactAt = Math.max(FEW_ROWS, rows * (rows > before / 4 * 3 ? 4 : 2));
        }
    }

    private void replace(String select, Relations relations) {
        rows = relations.run(
                new Relations.Relation(select, List.of(), operator.step()),
                query -> database.update("CREATE OR REPLACE TEMP TABLE " + table + " AS " + query));
    }

    private void save(Path folder, Pass pass) {
        String name = state.key() + "-" + task.share().index() + ".parquet";
        pass.turn()
                .made()
                .saved()
                .put(
                        state.key(),
                        pass.relations()
                                .run(
                                        new Relations.Relation("FROM " + table, List.of(), operator.step()),
                                        query -> new ExchangeWriter(database, volume, folder).writeWhole(query, name)));
    }
}
