package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** A stream on input that is all there, from its start until the last row of the answer is visible in its sink. */
record BacklogEngine(StreamEngine engine) implements Engine {
    @Override
    public Optional<Path> volume() {
        return engine.volume();
    }

    @Override
    public Measurement run(Trial trial, long expectedRows) throws IOException, InterruptedException {
        try (Duck duck = new Duck(trial.workspace().folder());
                RunningStream stream = engine.start(trial)) {
            SinkWatch sink = new SinkWatch(trial, stream);
            long rows = 0;
            long endNanos = stream.startNanos();
            while (rows < expectedRows) {
                for (SinkWatch.Sighting sighting : sink.poll()) {
                    rows += rowsInFooter(duck, sighting.file());
                    endNanos = sighting.nanos();
                }
            }
            return stream.stop(Measurement.seconds(endNanos - stream.startNanos()));
        }
    }

    private static long rowsInFooter(Duck duck, Path file) {
        return Long.parseLong(duck.query("SELECT num_rows FROM parquet_file_metadata(" + Duck.text(file) + ")")
                .get(0)
                .get(0));
    }
}
