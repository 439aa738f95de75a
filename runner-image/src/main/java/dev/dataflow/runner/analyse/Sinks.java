package dev.dataflow.runner.analyse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Read;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.exchange.Spread;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.sink.FileFormat;
import dev.dataflow.runner.sink.HeldColumns;
import dev.dataflow.runner.sink.SinkFiles;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.sink.TakenRows;
import dev.dataflow.runner.source.BadRowSource;
import dev.dataflow.runner.source.FileSource;
import dev.dataflow.runner.step.BoundStep;
import dev.dataflow.runner.step.Columns;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The operators of write and take steps. They give the user's columns, in the order of a sort above them. */
final class Sinks {
    /** Keeping the order of CSV or text takes a write down to one core, which below this size costs about a second. */
    private static final long SMALL_BYTES = 32 << 20;

    private final Operators operators;
    private final Database database;
    private final Map<String, SinkTarget> targets;
    private final Assignment.ResultForm resultForm;

    Sinks(Operators operators, Database database, Assignment.Plan plan, Map<String, SinkTarget> targets) {
        this.operators = operators;
        this.database = database;
        this.targets = targets;
        long takes = plan.pipeline().steps().stream()
                .filter(step -> step.operation() == Operation.TAKE)
                .count();
        this.resultForm = new Assignment.ResultForm(
                (int) (plan.results().maxBytes() / Math.max(1, takes)),
                plan.results().json());
    }

    PlanReader.Rows add(BoundStep step, PlanReader.Rows input) {
        Flow flow = input.flow();
        List<String> values = input.ids().values().stream().map(Sql::name).toList();
        if (step.step().operation() == Operation.TAKE) {
            Operators.Primitive first = Limiting.of(flow.order(), step.step().value(Integer.class), 0);
            Wrap row = ordered(List.of(TakenRows.row(values, resultForm)), flow);
            Operators.Phases phases = requireNonNull(first.phases());
            operators.add(
                    flow,
                    new Operators.Primitive(
                            Outline.Kind.SINK,
                            first.spread(),
                            first.whole().then(row),
                            new Operators.Phases(
                                    phases.partial(), phases.merge().then(row))),
                    new Body.Take(Column.names(step.columns()), resultForm));
        } else {
            write(step.name(), step.columns(), input);
        }
        return input;
    }

    /** Adds the operator that writes rows with these columns to a step's target. */
    void write(String step, List<Column> columns, PlanReader.Rows input) {
        Flow flow = input.flow();
        List<String> values = input.ids().values().stream().map(Sql::name).toList();
        SinkTarget target = requireNonNull(targets.get(step));
        SqlTree trees = new SqlTree(database);
        List<Integer> keys = Columns.partitionKeys(target.spec().partitionBy(), columns, trees);
        List<Integer> others = IntStream.range(0, values.size())
                .filter(index -> !keys.contains(index))
                .boxed()
                .toList();
        List<String> stored = new ArrayList<>(FileFormat.of(target.format())
                .selectList(
                        others.stream().map(values::get).toList(),
                        others.stream().map(columns::get).toList(),
                        trees));
        IntStream.range(0, keys.size())
                .forEach(key -> stored.add(SinkFiles.partitionColumn(key, values.get(keys.get(key)))));
        List<String> partitionBy =
                keys.stream().map(key -> columns.get(key).name()).toList();
        List<Column> typed = IntStream.range(0, values.size())
                .mapToObj(index -> new Column(
                        requireNonNull(input.ids().get(index)),
                        columns.get(index).type()))
                .toList();
        new HeldColumns(target, database)
                .requireAgreement(
                        Sql.select(stored.subList(0, others.size()), "(" + Sql.empty(typed) + ")"), partitionBy);
        Spread spread = flow.order().isEmpty() ? flow.spread() : Spread.inRanges(flow.order());
        boolean keepsOrder = !flow.order().isEmpty() || (keys.isEmpty() && operators.bytes(flow) <= SMALL_BYTES);
        operators.add(
                flow,
                new Operators.Primitive(Outline.Kind.SINK, spread, ordered(stored, flow), null),
                new Body.Write(target, partitionBy, keepsOrder));
        if (flow.order().isEmpty()) {
            operators.flowing(flow, 0);
        }
    }

    /** Adds a second source for the rows that a read step leaves out. One task counts and writes them all, or all of a stream's batch. */
    void addBadRows(BoundStep step, Read.BadRows spec) {
        SinkTarget target = requireNonNull(targets.get(step.name()));
        Body body = new Body.SetAside();
        if (step.source() instanceof FileSource files) {
            BadRowSource source = new BadRowSource(files);
            source.requireApartFrom(Path.of(target.folder()));
            body = new Body.Read(source, BadRowSource.COLUMNS);
        }
        new HeldColumns(target, database).requireExactly(BadRowSource.COLUMNS);
        String order = " ORDER BY file, line";
        // A task that has more than the most need not hand on the rest.
        int id = operators.addLeaf(
                Outline.Kind.SOURCE, from -> "SELECT * FROM " + from + order + " LIMIT " + (spec.max() + 1), body, 0);
        Flow rows = Flow.of(id, Column.names(BadRowSource.COLUMNS), List.of(), "");
        operators.add(
                rows,
                new Operators.Primitive(
                        Outline.Kind.SINK,
                        Spread.GATHERED,
                        from -> BadRowSource.atMost(spec.max(), from) + order,
                        null),
                new Body.Write(target, List.of(), true));
        if (body instanceof Body.SetAside) {
            operators.flowing(rows, 0);
        }
    }

    /** The order's columns are qualified, since ORDER BY would otherwise prefer a user's column of the same name. */
    private static Wrap ordered(List<String> items, Flow flow) {
        String keys = flow.order().stream().map(key -> "sunk." + key.sql()).collect(joining(", "));
        return from -> Sql.select(items, from + " AS sunk") + (keys.isEmpty() ? "" : " ORDER BY " + keys);
    }
}
