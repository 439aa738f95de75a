package dev.dataflow.runner.task;

import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.exchange.ExchangeWriter;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.segment.Round;
import dev.dataflow.runner.segment.Segment;
import dev.dataflow.runner.sink.SinkFiles;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Optional;

/** Collects a sink's rows over the turns, so that its files are few and large. */
final class SinkWriter {
    /** With this many rows, a file is written before the task ends or its stream takes a checkpoint. */
    private static final long FILE_ROWS = 2_000_000;

    /** Fewer rows than this go to a stream's coordinator, which writes those of all tasks as one file. */
    private static final long FEW_ROWS = 100_000;

    private final Operator operator;
    private final Body.Write write;
    private final Engine.Task task;
    private final Database database;
    private final Volume volume;
    private final HeldRows held;
    private int files;

    SinkWriter(Operator operator, Body.Write write, Engine.Task task, Database database, Volume volume) {
        this.operator = operator;
        this.write = write;
        this.task = task;
        this.database = database;
        this.volume = volume;
        this.held = new HeldRows(database, "sink " + operator.id());
    }

    void write(Optional<Relations.Relation> rows, Pass pass) {
        Segment made = pass.turn().made();
        Round round = pass.turn().round();
        boolean due = round == null ? made.last() : round.stateFolder() != null;
        // Rows that are written in order come all at once, and a table would not keep them so.
        if (rows.isPresent() && held.table().isEmpty() && (operator.flowingPort() == null || (due && round == null))) {
            stage(rows.get(), pass);
            return;
        }
        rows.ifPresent(some -> pass.relations().run(some, held::add));
        Optional<Relations.Relation> all = Relations.union(held.table().stream().toList(), operator.step());
        if (all.isEmpty() || (!due && held.rows() < FILE_ROWS)) {
            return;
        }
        if (round == null || held.rows() >= (task.work().tasks() == 1 ? 1 : FEW_ROWS)) {
            stage(all.get(), pass);
        } else if (held.rows() > 0) {
            made.manifest()
                    .exchanges()
                    .put(
                            Segment.handedOver(operator.id()),
                            pass.relations()
                                    .run(
                                            all.get(),
                                            query -> new ExchangeWriter(
                                                            database,
                                                            volume,
                                                            pass.turn().folder())
                                                    .writeWhole(query, Segment.handedOver(operator.id()))));
        }
        held.clear();
    }

    private void stage(Relations.Relation rows, Pass pass) {
        SinkTarget target = write.target();
        Round round = pass.turn().round();
        int index = task.work().task().index();
        String stem = round == null
                ? target.stem(task.scratch(), index)
                : String.format(Locale.ROOT, "%s-%05d", round.staging().stem(round.checkpoint()), index);
        SinkFiles sink = new SinkFiles(target, task.scratch(), database, volume);
        Path parent =
                round == null ? target.staging(task.scratch()) : round.staging().folder(target, task.scratch());
        String name = files == 0 ? stem : String.format(Locale.ROOT, "%s_%05d", stem, files);
        (round == null ? task.manifest() : pass.turn().made().manifest())
                .staged()
                .computeIfAbsent(operator.step(), step -> new ArrayList<>())
                .addAll(pass.relations()
                        .run(rows, query -> sink.write(query, write.partitionBy(), write.keepsOrder(), parent, name)));
        files = round != null && round.stateFolder() != null ? 0 : files + 1;
    }
}
