package dev.dataflow.runner.task;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.runner.cache.CachedSource;
import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.duckdb.Clocks;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.exchange.ExchangeReader;
import dev.dataflow.runner.exchange.ExchangeWriter;
import dev.dataflow.runner.exchange.Spread;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.Feed;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.sink.SinkFiles;
import dev.dataflow.runner.sink.TakenRows;
import dev.dataflow.runner.source.Share;
import dev.dataflow.runner.source.Source;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a chain of operators on one share of its inputs. */
final class StageTask {
    private final Database database;
    private final Volume volume;
    private final Scratch scratch;
    private final Program program;
    private final Assignment.Compute work;
    private final Relations relations;
    private final List<Runnable> checks = new ArrayList<>();
    private final Engine.Task task;

    StageTask(Database database, Volume volume, Engine.Task task) {
        this.database = database;
        this.volume = volume;
        this.task = task;
        this.scratch = task.scratch();
        this.program = task.program();
        this.work = task.work();
        this.relations = new Relations(database);
    }

    void run() {
        Manifest manifest = task.manifest();
        for (int id : work.nodes()) {
            runOperator(program.operators().get(id), manifest);
        }
        ExchangeWriter writer = new ExchangeWriter(database, volume, task.folder());
        for (Assignment.Output output : work.outputs()) {
            Operator consumer = program.consumerOf(output.link());
            Feed feed = consumer.feed(output.link());
            Relations.Relation rows = new Relations.Relation(
                    feed.exchangedSql(), List.of(Operator.relation(feed.from())), consumer.step());
            manifest.exchanges()
                    .computeIfAbsent(
                            program.exchange(output.link(), output.partitioner(), output.buckets()),
                            absent -> relations.run(rows, query -> writer.write(query, output, feed.spread())));
        }
        checks.forEach(Runnable::run);
    }

    /** Runs a sink, and adds what it wrote to the manifest. Any other operator is only defined for its readers. */
    private void runOperator(Operator operator, Manifest manifest) {
        Relations.Relation rows = rowsOf(operator);
        if (operator.body() instanceof Body.Write write) {
            manifest.staged().put(operator.step(), relations.run(rows, query -> stage(write, query)));
        } else if (operator.body() instanceof Body.Take take) {
            manifest.results()
                    .add(relations.run(
                            rows,
                            query -> TakenRows.read(
                                    operator.step(), take.columns(), take.form().maxBytes(), query, database)));
        } else if (operator.body() instanceof Body.Store store) {
            relations.define(Operator.relation(operator.id()), cached(store, rows));
        } else if (operator.kind() == Outline.Kind.ASSERT
                || (readers(operator) > 1 && !(operator.body() instanceof Body.Read))) {
            // Computed on its own, an assert sees every row, whatever its readers skip. And several readers must see
            // the same rows, which pinned files give each time that they are read, and no SQL is trusted to.
            relations.materialise(Operator.relation(operator.id()), rows);
        } else {
            relations.define(Operator.relation(operator.id()), rows);
        }
    }

    /** Its readers get what was committed, which is so the same for them and for every later job. */
    private Relations.Relation cached(Body.Store store, Relations.Relation rows) {
        CachedSource piece = new ResultCache(volume, scratch)
                .store(store.slot(), share(), task.manifest().lineage(), folder -> {
                    Manifest.Partition written = relations.run(
                            rows,
                            query -> new ExchangeWriter(database, volume, folder)
                                    .write(query, CachedSource.AS_OUTPUT, Spread.ANY));
                    checks.forEach(Runnable::run);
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

    private List<Manifest.Staged> stage(Body.Write write, String query) {
        return new SinkFiles(write.target(), scratch, database, volume)
                .write(
                        query,
                        write.partitionBy(),
                        write.keepsOrder(),
                        work.task().index());
    }

    /** Defines an operator's input, and gives its own SELECT. */
    private Relations.Relation rowsOf(Operator operator) {
        List<String> ports = IntStream.rangeClosed(
                        0, operator.feeds().stream().mapToInt(Feed::port).max().orElse(0))
                .mapToObj(port -> Operator.input(operator.id(), port))
                .toList();
        Map<Integer, Assignment.Input> exchanged = work.inputs().stream()
                .filter(link -> operator.feeds().stream().anyMatch(feed -> feed.link() == link.link()))
                .collect(toMap(Assignment.Input::link, link -> link, (one, other) -> one, TreeMap::new));
        if (operator.body() instanceof Body.Read read) {
            Source.Scan scan = DataflowException.inStep(
                    operator.step(), () -> read.source().scan(database, read.wanted(), share()));
            checks.add(() -> DataflowException.inStep(operator.step(), () -> {
                scan.verify();
                return scan;
            }));
            relations.define(
                    ports.get(0), new Relations.Relation(scan.query(), List.of(), operator.step(), scan::explain));
        } else if (!operator.feeds().isEmpty()) {
            defineFeeds(operator, exchanged);
        }
        if (operator.body() instanceof Body.Opaque) {
            Clocks.stop(database, program.now());
        }
        boolean inPhases = !exchanged.isEmpty() && operator.mergeSql() != null;
        return new Relations.Relation(
                inPhases ? requireNonNull(operator.mergeSql()) : operator.sql(), ports, operator.step());
    }

    /** If any feed comes through an exchange, reduced, those from within this task are reduced alike. */
    private void defineFeeds(Operator operator, Map<Integer, Assignment.Input> exchanged) {
        ExchangeReader reader = new ExchangeReader(
                volume,
                share(),
                exchanged.values().stream().flatMap(this::written).toList());
        Map<Integer, List<String>> linksByPort = new TreeMap<>();
        for (Feed feed : operator.feeds()) {
            String name = Sql.name("#link" + feed.link());
            linksByPort.computeIfAbsent(feed.port(), port -> new ArrayList<>()).add(name);
            relations.define(
                    name,
                    exchanged.containsKey(feed.link())
                            ? new Relations.Relation(
                                    reader.query(feed.link()), List.of(), operator.step(), reader::explain)
                            : new Relations.Relation(
                                    exchanged.isEmpty() ? feed.sql() : feed.exchangedSql(),
                                    List.of(Operator.relation(feed.from())),
                                    operator.step()));
        }
        linksByPort.forEach((port, links) -> {
            String union = Sql.unionAll(
                    links.stream().map(link -> "SELECT * FROM " + link).toList());
            relations.define(
                    Operator.input(operator.id(), port), new Relations.Relation(union, links, operator.step()));
        });
    }

    private Stream<ExchangeReader.Written> written(Assignment.Input input) {
        StageOutput stage = input.producer();
        List<Manifest> tasks = requireNonNull(task.parents().get(stage.stage())).tasks();
        String exchange = program.exchange(input.link(), input.partitioner(), input.buckets());
        return IntStream.range(0, stage.tasks())
                .mapToObj(index -> new ExchangeReader.Written(
                        new Assignment.Output(input.link(), input.partitioner(), input.buckets()),
                        new TaskId(stage.stage(), index),
                        scratch.task(stage, index),
                        requireNonNull(tasks.get(index).exchanges().get(exchange))));
    }

    private Share share() {
        return new Share(work.task().index(), work.tasks());
    }
}
