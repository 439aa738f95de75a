package dev.dataflow.runner.task;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.runner.cache.CachedSource;
import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.duckdb.Clocks;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.exchange.ExchangeWriter;
import dev.dataflow.runner.exchange.Spread;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.Feed;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.program.State;
import dev.dataflow.runner.segment.Round;
import dev.dataflow.runner.sink.TakenRows;
import dev.dataflow.runner.source.Share;
import dev.dataflow.runner.source.Source;
import dev.dataflow.runner.volume.Volume;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * Runs a chain of operators on one share of its inputs. In each turn an operator takes what it can of what has come,
 * and holds the rest. So with all input in one turn it holds nothing, and the chain is one query for each sink and exchange.
 */
final class OperatorChain implements Engine.Chain {
    private final Database database;
    private final Volume volume;
    private final Engine.Task task;
    private final Program program;
    private final ChainInputs inputs;
    private final BitSet ended = new BitSet();
    private final Map<String, HeldRows> held = new HashMap<>();
    private final Map<Integer, StateTable> states = new HashMap<>();
    private final Map<Integer, SinkWriter> sinks = new HashMap<>();

    OperatorChain(Database database, Volume volume, Engine.Task task) {
        this.database = database;
        this.volume = volume;
        this.task = task;
        this.program = task.program();
        this.inputs = new ChainInputs(database, volume, task);
        Instant start = Instant.parse(program.now());
        if (program.stream() != null) {
            Clocks.follow(database, start);
        }
    }

    @Override
    public void process(Engine.Turn turn) {
        Pass pass = new Pass(turn, database);
        if (turn.round() != null) {
            enter(turn.round());
        }
        BitSet endedBefore = (BitSet) ended.clone();
        for (int id : task.work().nodes()) {
            Operator operator = program.operators().get(id);
            Optional<Relations.Relation> rows = ended.get(id) ? Optional.empty() : rowsOf(operator, pass);
            if (operator.body() instanceof Body.Write write) {
                sinks.computeIfAbsent(id, absent -> new SinkWriter(operator, write, task, database, volume))
                        .write(rows, pass);
            } else if (operator.body() instanceof Body.Stateful stateful) {
                states.computeIfAbsent(id, absent -> new StateTable(operator, stateful.state(), task, database, volume))
                        .advance(pass)
                        .ifPresent(released -> offer(operator, released, pass));
            } else {
                rows.ifPresent(some -> offer(operator, some, pass));
            }
        }
        Set<String> written = new HashSet<>();
        for (Assignment.Output output : task.work().outputs()) {
            String name = program.exchange(output.link(), output.partitioner(), output.buckets());
            if (written.add(name + " " + task.work().isPipelined(output.link()))) {
                write(output, name, pass, endedBefore);
            }
        }
        pass.end();
    }

    /** A stream promises no order, and keeping one would take a scan of CSV down to one core. */
    private void enter(Round round) {
        StringJoiner settings = new StringJoiner("; ").add("SET preserve_insertion_order = false");
        round.closed()
                .forEach((key, closed) -> settings.add(
                                "SET VARIABLE " + Sql.name(State.before(key)) + " = " + closed.before())
                        .add("SET VARIABLE " + Sql.name(State.after(key)) + " = " + closed.after()));
        database.execute(settings.toString());
        database.setClock(Instant.ofEpochMilli(round.time()));
    }

    /** Defines an operator's input, and gives its own SELECT if it has rows to give in this turn. */
    private Optional<Relations.Relation> rowsOf(Operator operator, Pass pass) {
        Map<Integer, ChainInputs.Arrival> ports = inputs.of(operator, pass, ended);
        boolean last = ports.values().stream().allMatch(ChainInputs.Arrival::ended);
        IntPredicate flows = port -> Objects.equals(operator.flowingPort(), port);
        boolean ready =
                ports.entrySet().stream().allMatch(port -> port.getValue().ended() || flows.test(port.getKey()));
        ended.set(operator.id(), last);
        List<String> names = new ArrayList<>();
        ports.forEach((port, arrival) -> {
            String name = Operator.input(operator.id(), port);
            names.add(name);
            gather(name, arrival.relations(), last || (ready && flows.test(port)), operator.step(), pass)
                    .ifPresent(all -> pass.relations().define(name, all));
        });
        if (!ready || !names.stream().allMatch(pass.relations()::has)) {
            return Optional.empty();
        }
        if (operator.body() instanceof Body.Opaque) {
            Clocks.stop(database, program.now());
        }
        String sql = inputs.isInPhases(operator) ? requireNonNull(operator.mergeSql()) : operator.sql();
        return Optional.of(new Relations.Relation(sql, names, operator.step()));
    }

    /**
     * What has been held under a name, and some relations of this turn.
     *
     * @param usedUp whether no later turn needs them
     */
    private Optional<Relations.Relation> gather(
            String name, List<String> fresh, boolean usedUp, String step, Pass pass) {
        HeldRows earlier = held.computeIfAbsent(name, absent -> new HeldRows(database, name));
        if (usedUp) {
            pass.afterwards(earlier::clear);
        } else {
            Relations.union(fresh, step).ifPresent(rows -> pass.relations().run(rows, earlier::add));
        }
        return Relations.union(
                Stream.concat(earlier.table().stream(), usedUp ? fresh.stream() : Stream.empty())
                        .toList(),
                step);
    }

    /** Defines an operator's rows for its readers. */
    private void offer(Operator operator, Relations.Relation rows, Pass pass) {
        String name = Operator.relation(operator.id());
        if (operator.body() instanceof Body.Take take) {
            task.manifest()
                    .results()
                    .add(pass.relations()
                            .run(
                                    rows,
                                    query -> TakenRows.read(
                                            operator.step(),
                                            take.columns(),
                                            take.form().maxBytes(),
                                            query,
                                            database)));
        } else if (operator.body() instanceof Body.Store store) {
            pass.relations().define(name, cached(store, rows, pass));
        } else if (operator.kind() == Outline.Kind.ASSERT
                || (readers(operator) > 1 && !(operator.body() instanceof Body.Read))) {
            // Computed on its own, an assert sees every row, whatever its readers skip. And several readers must see
            // the same rows, which pinned files give each time that they are read, and no SQL is trusted to.
            pass.relations().materialise(name, rows);
        } else {
            pass.relations().define(name, rows);
        }
    }

    /** Its readers get what was committed, which is so the same for them and for every later job. */
    private Relations.Relation cached(Body.Store store, Relations.Relation rows, Pass pass) {
        CachedSource piece = new ResultCache(volume, task.scratch())
                .store(store.slot(), task.share(), task.manifest().lineage(), folder -> {
                    Manifest.Partition written = pass.relations()
                            .run(
                                    rows,
                                    query -> new ExchangeWriter(database, volume, folder)
                                            .write(query, CachedSource.AS_OUTPUT, Spread.ANY));
                    pass.check();
                    return written;
                });
        Source.Scan scan =
                DataflowException.inStep(rows.step(), () -> piece.scan(database, piece.columns(), new Share(0, 1)));
        return new Relations.Relation(scan.query(), List.of(), rows.step());
    }

    private long readers(Operator operator) {
        return program.operators().stream()
                .flatMap(reader -> reader.feeds().stream())
                .filter(feed -> feed.from() == operator.id())
                .count();
    }

    /** Writes a link's rows into the turn's segment; or, if it blocks, into the task's output once they are all there. */
    private void write(Assignment.Output output, String name, Pass pass, BitSet endedBefore) {
        Operator consumer = program.consumerOf(output.link());
        Feed feed = consumer.feed(output.link());
        String from = Operator.relation(feed.from());
        String link = Sql.name("#link" + feed.link());
        if (endedBefore.get(feed.from())) {
            return;
        }
        if (pass.relations().has(from)) {
            pass.relations().define(link, new Relations.Relation(feed.exchangedSql(), List.of(from), consumer.step()));
        }
        boolean pipelined = task.work().isPipelined(output.link());
        boolean due = pipelined || ended.get(feed.from());
        ExchangeWriter writer =
                new ExchangeWriter(database, volume, pipelined ? pass.turn().folder() : task.folder());
        Manifest manifest = pipelined ? pass.turn().made().manifest() : task.manifest();
        gather(link, pass.relations().has(link) ? List.of(link) : List.of(), due, consumer.step(), pass)
                .filter(rows -> due)
                .ifPresent(rows -> manifest.exchanges()
                        .put(name, pass.relations().run(rows, query -> writer.write(query, output, feed.spread()))));
    }
}
