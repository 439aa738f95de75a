package dev.dataflow.runner.stream;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.report.StreamProgress;
import dev.dataflow.runner.checkpoint.Checkpoint;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.segment.Round;
import dev.dataflow.runner.segment.Segment;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The files that a stream's tasks stage for its sinks, on their way to the next checkpoint. */
final class StreamOutputs {
    private final Program program;
    private final Scratch scratch;
    private final Volume volume;
    private final CoordinatorEngine engine;
    private final Round.Staging staging;
    private final List<Checkpoint.Move> files = new ArrayList<>();
    private final Set<Path> folders = new LinkedHashSet<>();

    /** By the id of the sink. */
    private final Map<Integer, List<Map.Entry<Path, Manifest.Partition>>> handedOver = new TreeMap<>();

    private StreamProgress.Counts counts = StreamProgress.Counts.NONE;

    /** The files for one checkpoint, and the folders to remove once they are published. */
    record Batch(List<Checkpoint.Move> files, List<Path> folders, StreamProgress.Counts counts) {}

    /** Makes the epoch's staging folders. The last checkpoint must be published, since those of earlier epochs are removed. */
    StreamOutputs(Program program, Scratch scratch, Volume volume, CoordinatorEngine engine, Round.Staging staging) {
        this.program = program;
        this.scratch = scratch;
        this.volume = volume;
        this.engine = engine;
        this.staging = staging;
        for (SinkTarget sink : program.sinks()) {
            volume.createFolder(staging.folder(sink, scratch));
            volume.list(sink.staging(scratch)).stream()
                    .filter(staging::follows)
                    .forEach(name -> volume.removeTree(sink.staging(scratch).resolve(name)));
        }
    }

    /** Takes a task's segment, which lies in a folder. */
    void collect(Manifest manifest, Path folder) {
        for (Operator operator : program.operators()) {
            if (operator.body() instanceof Body.Write write) {
                add(write.target(), manifest.staged().getOrDefault(operator.step(), List.of()));
                Manifest.Partition rows = manifest.exchanges().get(Segment.handedOver(operator.id()));
                if (rows != null) {
                    handedOver
                            .computeIfAbsent(operator.id(), id -> new ArrayList<>())
                            .add(Map.entry(folder, rows));
                }
            }
        }
    }

    private void add(SinkTarget sink, List<Manifest.Staged> staged) {
        Path epoch = staging.folder(sink, scratch);
        for (Manifest.Staged file : staged) {
            Path from = sink.staging(scratch).resolve(file.file().path());
            if (volume.size(from) != file.file().bytes()) {
                throw new DataflowException(FailureCode.STORAGE_ERROR, from + " is gone or damaged");
            }
            folders.add(epoch.resolve(epoch.relativize(from).getName(0)));
            long rows = file.file().rows();
            if (rows > 0) {
                files.add(new Checkpoint.Move(
                        from.toString(), Path.of(sink.folder(), file.name()).toString()));
            }
            counts = counts.plus(
                    switch (sink.holds()) {
                        case ROWS -> new StreamProgress.Counts(0, rows, 0, 0);
                        case LATE_ROWS -> new StreamProgress.Counts(0, 0, rows, 0);
                        case BAD_ROWS -> new StreamProgress.Counts(0, 0, 0, rows);
                    });
        }
    }

    /** Gives all that has been collected since the last checkpoint, with the rows that were handed over in files too. */
    Batch take(long checkpoint) {
        handedOver.forEach((id, parts) -> {
            Body.Write write = (Body.Write) program.operators().get(id).body();
            SinkTarget sink = write.target();
            String stem = staging.stem(checkpoint);
            add(
                    sink,
                    DataflowException.inStep(
                            sink.step(),
                            () -> engine.stage(program, write, parts, scratch, staging.folder(sink, scratch), stem)));
        });
        folders.stream().map(Path::getParent).distinct().forEach(volume::sync);
        Batch batch = new Batch(List.copyOf(files), List.copyOf(folders), counts);
        handedOver.clear();
        files.clear();
        folders.clear();
        counts = StreamProgress.Counts.NONE;
        return batch;
    }
}
