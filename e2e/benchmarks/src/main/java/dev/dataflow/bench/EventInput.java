package dev.dataflow.bench;

import dev.dataflow.bench.flink.FlinkMain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Purchases as JSON lines, a million for each unit of scale, in files whose names and modification times are in the
 * order of the events. A last file holds one event of a day later, which closes all windows and is in no answer.
 */
record EventInput() implements Input {
    static final String NAME = "events";

    /** One second of event time. */
    private static final int EVENTS_PER_FILE = 100_000;

    /** Every value is a hash of the event's id, so it is the same on any machine. An event is up to 2 s behind. */
    private static final String EVENTS = """
            SELECT
                id,
                TIMESTAMP '2026-01-01' + to_milliseconds(id // 100 - CAST(hash(id * 5) %% 2000 AS BIGINT)) AS ts,
                'shop-' || hash(id * 5 + 1) %% 100 AS shop,
                hash(id * 5 + 2) %% 1000000 AS customer,
                hash(id * 5 + 3) %% 100000 AS product,
                hash(id * 5 + 4) %% 1000 + 1 AS amount
            FROM range(%s, %s) AS numbers(id)""";

    /** It passes no filter and has no product. */
    private static final String CLOSING_EVENT = """
            SELECT
                -1 AS id,
                TIMESTAMP '2026-01-02' + to_milliseconds(%s // 100) AS ts,
                '' AS shop,
                -1 AS customer,
                -1 AS product,
                0 AS amount""";

    static Optional<Input> named(String name) {
        return name.equals(NAME) ? Optional.of(new EventInput()) : Optional.empty();
    }

    static long count(double scale) {
        return (long) Math.ceil(scale * 1e6);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String format() {
        return "json";
    }

    @Override
    public void generate(Path folder, DataCache cache) throws IOException, InterruptedException {
        long count = count(cache.scale());
        List<String> queries = new ArrayList<>();
        for (long first = 0; first < count; first += EVENTS_PER_FILE) {
            queries.add(EVENTS.formatted(first, Math.min(count, first + EVENTS_PER_FILE)));
        }
        queries.add(CLOSING_EVENT.formatted(count));
        Instant modified = Instant.now().minusSeconds(queries.size());
        try (Duck duck = new Duck(folder)) {
            for (int i = 0; i < queries.size(); i++) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                Path file = folder.resolve(i == queries.size() - 1 ? FlinkMain.CLOSING_FILE : fileName(i));
                duck.execute("COPY (%s) TO %s (FORMAT json)".formatted(queries.get(i), Duck.text(file)));
                Files.setLastModifiedTime(file, FileTime.from(modified.plusSeconds(i)));
            }
        }
    }

    @Override
    public String duckDbView(Path folder) throws IOException {
        return "CREATE VIEW %s AS SELECT * REPLACE (CAST(ts AS TIMESTAMP) AS ts) FROM %s WHERE id >= 0"
                .formatted(NAME, Duck.scan(folder, format(), false));
    }

    static String fileName(int number) {
        return String.format(Locale.ROOT, "events-%07d.json", number);
    }
}
