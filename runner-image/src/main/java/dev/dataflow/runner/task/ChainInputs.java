package dev.dataflow.runner.task;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.exchange.ExchangeReader;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.EventTime;
import dev.dataflow.runner.program.Feed;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.segment.Round;
import dev.dataflow.runner.segment.Segment;
import dev.dataflow.runner.source.BadRowSource;
import dev.dataflow.runner.source.Share;
import dev.dataflow.runner.source.Source;
import dev.dataflow.runner.source.Unbounded;
import dev.dataflow.runner.volume.Volume;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a chain's operators their input in each turn: from sources, from exchanges, and from each other. */
final class ChainInputs {
    private final Database database;
    private final Volume volume;
    private final Engine.Task task;
    private final Assignment.Compute work;

    /**
     * What has come to a port in a turn.
     *
     * @param relations of those links that have anything
     * @param ended whether nothing will come in later turns
     */
    record Arrival(List<String> relations, boolean ended) {}

    ChainInputs(Database database, Volume volume, Engine.Task task) {
        this.database = database;
        this.volume = volume;
        this.task = task;
        this.work = task.work();
    }

    /** Whether an operator gets partial results. If any feed is reduced before an exchange, all are reduced alike. */
    boolean isInPhases(Operator operator) {
        return operator.mergeSql() != null
                && (work.region() != null || !exchanged(operator).isEmpty());
    }

    /**
     * Defines what comes to an operator, by port.
     *
     * @param ended the chain's operators that give nothing after this turn
     */
    Map<Integer, Arrival> of(Operator operator, Pass pass, BitSet ended) {
        if (operator.body() instanceof Body.Read read) {
            return Map.of(
                    0, read.source() instanceof Unbounded ? batch(operator, read, pass) : piece(operator, read, pass));
        }
        if (operator.body() instanceof Body.SetAside) {
            return Map.of(0, badRows(operator, pass));
        }
        Map<Integer, Assignment.Input> exchanged = exchanged(operator);
        Map<Integer, List<ExchangeReader.Written>> written = new TreeMap<>();
        exchanged.forEach((link, input) -> written.put(link, written(operator, input, pass.turn())));
        ExchangeReader reader = new ExchangeReader(
                volume,
                task.share(),
                written.values().stream().flatMap(List::stream).toList());
        Map<Integer, Arrival> ports = new TreeMap<>();
        for (Feed feed : operator.feeds()) {
            String name = Sql.name("#link" + feed.link());
            String from = Operator.relation(feed.from());
            List<ExchangeReader.Written> parts = written.get(feed.link());
            boolean last = parts == null
                    ? ended.get(feed.from())
                    : !pass.turn().flowing().contains(feed.link());
            // The last segment is read even without rows, since it tells the columns.
            if (parts != null && parts.stream().anyMatch(part -> last || part.rows() > 0)) {
                pass.relations()
                        .define(
                                name,
                                new Relations.Relation(
                                        reader.query(feed.link()), List.of(), operator.step(), reader::explain));
            } else if (parts == null && pass.relations().has(from)) {
                pass.relations()
                        .define(
                                name,
                                new Relations.Relation(
                                        isInPhases(operator) ? feed.exchangedSql() : feed.sql(),
                                        List.of(from),
                                        operator.step()));
            }
            ports.merge(
                    feed.port(),
                    new Arrival(pass.relations().has(name) ? List.of(name) : List.of(), last),
                    (one, other) -> new Arrival(
                            Stream.concat(one.relations.stream(), other.relations.stream())
                                    .toList(),
                            one.ended && other.ended));
        }
        return ports;
    }

    private Map<Integer, Assignment.Input> exchanged(Operator operator) {
        return work.inputs().stream()
                .filter(link -> operator.feeds().stream().anyMatch(feed -> feed.link() == link.link()))
                .collect(toMap(Assignment.Input::link, link -> link, (one, other) -> one, TreeMap::new));
    }

    private List<ExchangeReader.Written> written(Operator operator, Assignment.Input input, Engine.Turn turn) {
        if (work.isPipelined(input.link())) {
            return requireNonNull(turn.arrived().get(input.link()));
        }
        if (turn.number() > 0 || isInCheckpoint(operator, operator.feed(input.link()), turn.round())) {
            return List.of();
        }
        StageOutput stage = input.producer();
        List<Manifest> tasks = requireNonNull(task.parents().get(stage.stage())).tasks();
        return IntStream.range(0, stage.tasks())
                .mapToObj(index -> task.written(input, index, task.scratch().task(stage, index), tasks.get(index))
                        .orElseThrow())
                .toList();
    }

    /** Whether bounded rows have come to a stream before its restart, and must not come again. */
    private static boolean isInCheckpoint(Operator operator, Feed feed, @Nullable Round round) {
        Round.Restore restore = round == null ? null : round.restore();
        return restore != null
                && (operator.takesOnce(feed) || (restore.ofThisRun() && !operator.buildsOn(feed.port())));
    }

    /** The next piece of the task's share of a bounded source. */
    private Arrival piece(Operator operator, Body.Read read, Pass pass) {
        int pieces = work.region() == null ? 1 : work.region().segments();
        int piece = (int) pass.turn().number();
        Share share = new Share(work.task().index() * pieces + piece, work.tasks() * pieces);
        String name = scanOf(operator);
        pass.relations().define(name, scan(operator, read.source(), read.wanted(), share, pass));
        return new Arrival(List.of(name), piece == pieces - 1);
    }

    /** The task's share of an unbounded source's new rows. They are stored, since the coordinator is told of them too. */
    private Arrival batch(Operator operator, Body.Read read, Pass pass) {
        Round round = requireNonNull(pass.turn().round());
        Source batch = round.batches().get(operator.step());
        if (batch == null) {
            return new Arrival(List.of(), round.last());
        }
        String name = scanOf(operator);
        pass.relations().materialise(name, scan(operator, batch, read.wanted(), task.share(), pass));
        String time = read.eventTime() == null ? "NULL" : read.eventTime().sql();
        Relations.Relation summary = new Relations.Relation(
                "SELECT count(*), coalesce(max(time) FILTER (time <= " + EventTime.END / 2 + "), " + -EventTime.END
                        + ") FROM (SELECT " + Sql.cast(time, "BIGINT") + " AS time FROM " + name + ")",
                List.of(),
                operator.step());
        Segment.Read rows = pass.relations()
                .run(summary, query -> database.query(query, row -> new Segment.Read(row.getLong(1), row.getLong(2))))
                .get(0);
        pass.turn().made().read().put(operator.step(), rows);
        return new Arrival(rows.rows() == 0 ? List.of() : List.of(name), round.last());
    }

    private Arrival badRows(Operator operator, Pass pass) {
        Round round = requireNonNull(pass.turn().round());
        Source batch = round.batches().get(operator.step());
        if (batch == null) {
            return new Arrival(List.of(), round.last());
        }
        Source bad = BadRowSource.ofBatch(batch);
        pass.relations().define(scanOf(operator), scan(operator, bad, bad.columns(), task.share(), pass));
        return new Arrival(List.of(scanOf(operator)), round.last());
    }

    private static String scanOf(Operator source) {
        return Sql.name("#scan" + source.id());
    }

    private Relations.Relation scan(Operator operator, Source source, List<Column> wanted, Share share, Pass pass) {
        Source.Scan scan = DataflowException.inStep(operator.step(), () -> source.scan(database, wanted, share));
        pass.require(() -> DataflowException.inStep(operator.step(), () -> {
            scan.verify();
            return scan;
        }));
        pass.afterwards(scan::close);
        return new Relations.Relation(scan.query(), List.of(), operator.step(), scan::explain);
    }
}
