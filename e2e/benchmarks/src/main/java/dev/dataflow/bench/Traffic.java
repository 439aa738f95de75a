package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Small files of events that arrive steadily in a stream's folder, and when the rows of each become visible. */
final class Traffic {
    /** Not a divisor of any round interval, so that files arrive at every point between two checkpoints. */
    private static final Duration PERIOD = Duration.ofMillis(97);

    /** For the JVMs' compilers, and for the files that piled up while the stream started. */
    private static final Duration WARM_UP = Duration.ofSeconds(5);

    private static final Input EVENTS = new EventInput();
    private static final int ROWS_PER_FILE = 5;
    private static final String EVENT = """
            {"id":%1$s,"ts":"2026-01-01 00:00:00","shop":"shop-0","customer":%1$s,"product":0,"amount":1}
            """;

    /** The times of one file, from {@link System#nanoTime()}. */
    record Delivery(long arrived, long visible) {}

    private final Trial trial;
    private final RunningStream stream;
    private final Duck duck;
    private final SinkWatch sink;
    private final List<Long> arrived = new ArrayList<>();
    private final Map<Integer, Long> visible = new HashMap<>();
    private final Map<Integer, Integer> rowsVisible = new HashMap<>();
    private long due = System.nanoTime();

    /** @param stream which watches the folder that {@link #prepare} made */
    Traffic(Trial trial, RunningStream stream, Duck duck) {
        this.trial = trial;
        this.stream = stream;
        this.duck = duck;
        sink = new SinkWatch(trial, stream);
        arrived.add(stream.startNanos());
    }

    /** A trial whose input is a first file, from which a stream can start. */
    static Trial prepare(Workload workload, Workspace workspace) throws IOException {
        write(Workspace.createShared(workspace.folderOf(EVENTS)), 0);
        return new Trial(workload, workspace, 1);
    }

    /** Returns when the stream has started and keeps up. */
    void warmUp() throws IOException, InterruptedException {
        flow(1);
        flow(WARM_UP);
    }

    /** Sends files for this long, and until the rows of the last of those are visible. Returns their times. */
    List<Delivery> flow(Duration time) throws IOException, InterruptedException {
        return flow((int) time.dividedBy(PERIOD));
    }

    /** As above, for a number of files. More follow while it waits, so that the last are measured under the same load. */
    List<Delivery> flow(int files) throws IOException, InterruptedException {
        int first = arrived.size();
        List<Delivery> deliveries = new ArrayList<>();
        while (deliveries.size() < files) {
            int next = first + deliveries.size();
            Long seen = visible.get(next);
            if (seen != null) {
                deliveries.add(new Delivery(arrived.get(next), seen));
                continue;
            }
            if (System.nanoTime() - due >= 0) {
                deliver();
            }
            observe();
        }
        return deliveries;
    }

    /** Waits for the rows of every file, and ends the benchmark unless each row is in the sink exactly once. */
    void drain(String title) throws IOException, InterruptedException {
        while (visible.size() < arrived.size()) {
            observe();
        }
        stream.stop(0);
        duck.execute(EVENTS.duckDbView(trial.workspace().folderOf(EVENTS)));
        new Answer(duck, trial.workload()).check(title, trial.output());
    }

    private static void write(Path folder, int number) throws IOException {
        StringBuilder lines = new StringBuilder();
        for (int row = 0; row < ROWS_PER_FILE; row++) {
            lines.append(EVENT.formatted(number * ROWS_PER_FILE + row));
        }
        Path draft = Workspace.share(Files.writeString(folder.resolve(".draft"), lines));
        Files.move(draft, folder.resolve(EventInput.fileName(number)), StandardCopyOption.ATOMIC_MOVE);
    }

    private void deliver() throws IOException {
        write(trial.workspace().folderOf(EVENTS), arrived.size());
        long now = System.nanoTime();
        arrived.add(now);
        // After a pause of the harness the files go on at their pace, and do not come in a burst.
        due = Math.max(due + PERIOD.toNanos(), now);
    }

    private void observe() throws IOException, InterruptedException {
        for (SinkWatch.Sighting sighting : sink.poll()) {
            for (List<String> row : duck.query("SELECT id FROM read_parquet(" + Duck.text(sighting.file()) + ")")) {
                int file = Integer.parseInt(row.get(0)) / ROWS_PER_FILE;
                if (rowsVisible.merge(file, 1, Integer::sum) == ROWS_PER_FILE) {
                    visible.put(file, sighting.nanos());
                }
            }
        }
    }
}
