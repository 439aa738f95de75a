package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded streams of files that are stopped, and go on at another parallelism, give what DuckDB gives for all rows at once. */
class StreamOracleTest {
    private static final int FILES = 9;
    private static final String SCHEMA = "id BIGINT, k VARCHAR, v DOUBLE, ts TIMESTAMP";
    private static final List<String> AGGREGATES = List.of(
            "count(*) AS total, sum(id) AS ids, min(ts) AS earliest",
            "avg(id) AS mean, round(stddev(v), 4) AS spread, arg_max(v, id) AS newest, count(*) FILTER (v > 5) AS high",
            "median(id) AS middle, count(DISTINCT v) AS kinds",
            "string_agg(id::VARCHAR, '+' ORDER BY id) AS ids");

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 8))
                .map(seed -> seed + Integer.getInteger("firstSeed", 0));
    }

    /** Steps, and the same as a query over the table {@code events}. */
    private record Case(String steps, String sql) {}

    @ParameterizedTest
    @MethodSource("seeds")
    void aStreamGivesDuckDbsAnswer(int seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Cli cli = new Cli(folder);
        cli.write("kinds.csv", "k,weight\na,1\nb,2\nb,3\n");
        Case before = input(random);
        Case after = seed % 4 == 3 ? distinct(random) : window(seed % 4, random);
        String job = """
                - {name: kinds, read: {path: kinds.csv}}
                - {name: events, read: {path: in, format: csv, schema: "%s", watch: 10ms, eventTime: ts, maxDelay: 3s}}
                %s%s- write: {path: out}
                checkpoint: {interval: 50ms, path: kept}
                """.formatted(SCHEMA, before.steps(), after.steps());
        job = before.steps().contains("kinds") ? job : job.substring(job.indexOf('\n') + 1);
        // A row-wise sink tells when a file has been read.
        job = job.replace("checkpoint:", "- {from: events, write: {path: seen}}\ncheckpoint:");
        int rows = 0;
        for (int file = 0; file < FILES; ) {
            try (LiveRun run = new LiveRun(cli, job, "--parallelism", Integer.toString(1 + random.nextInt(3)))) {
                for (int more = 1 + random.nextInt(6); more > 0 && file < FILES; more--, file++) {
                    String text = file(random, file, rows, seed % 4 != 3);
                    LiveRun.deliver(cli, "in/" + file + ".csv", text);
                    rows += (int) text.lines().count() - 1;
                    run.await("seen", rows);
                }
            }
        }
        List<String> expected = cli.duckDb(
                "WITH events AS (FROM read_csv('$DIR/in/*.csv', types = {'v': 'DOUBLE', 'ts': 'TIMESTAMP'})),"
                        + " kinds AS (FROM '$DIR/kinds.csv'), input AS (" + before.sql()
                        + ") SELECT concat_ws(' ', *COLUMNS(*)) FROM (" + after.sql() + ") ORDER BY 1");
        try (LiveRun run = new LiveRun(cli, job)) {
            // Its row moves the watermark past all windows, and is filtered out.
            LiveRun.deliver(cli, "in/last.csv", "id,k,v,ts\n-1,a,0,2030-01-01 00:00:00\n");
            run.await("seen", rows + 1);
            run.await("out", expected.size());
        }
        assertThat(LiveRun.rows(cli, "out")).as(job).isNotEmpty().isEqualTo(expected);
        assertThat(folder.resolve("late-rows")).doesNotExist();
    }

    /** Two seconds of rows around the epoch, some of them up to the allowed delay behind. */
    private static String file(Random random, int number, int firstId, boolean disorder) {
        StringBuilder text = new StringBuilder("id,k,v,ts\n");
        int rows = 1 + random.nextInt(30);
        for (int id = firstId; id < firstId + rows; id++) {
            long millis = (number - 4) * 2000L + random.nextInt(20) * 100 - (disorder ? random.nextInt(11) * 100 : 0);
            String key = List.of("a", "b", "c", "").get(random.nextInt(4));
            text.append(id + "," + key + "," + random.nextInt(10) + ","
                    + Instant.ofEpochMilli(millis).toString().replace("Z", "") + "\n");
        }
        return text.toString();
    }

    private static Case input(Random random) {
        String real = "- {name: real, filter: id >= 0}\n";
        return switch (random.nextInt(4)) {
            case 0 -> new Case(real, "FROM events");
            case 1 ->
                new Case(
                        real
                                + "- {name: low, filter: v < 5}\n- {name: odd, from: real, filter: id % 2 = 1}\n- union: [low, odd]\n",
                        "FROM events WHERE v < 5 UNION ALL FROM events WHERE id % 2 = 1");
            default -> {
                String type = List.of("inner", "left", "anti").get(random.nextInt(3));
                yield new Case(
                        real + "- join: {with: kinds, using: k, type: " + type + ", strategy: "
                                + (random.nextBoolean() ? "shuffle" : "auto") + "}\n- map: id, k, v, ts\n",
                        "SELECT events.* FROM events " + type + " JOIN kinds USING (k)");
            }
        };
    }

    private static Case window(int kind, Random random) {
        boolean keyed = random.nextInt(4) > 0;
        String aggregate = AGGREGATES.get(random.nextInt(AGGREGATES.size()));
        int size = 100 * (2 + random.nextInt(kind == 2 ? 8 : 40));
        int slide = kind == 0 ? size : 100 * (1 + random.nextInt(25));
        String key = keyed ? "k, " : "";
        String window = kind == 2 ? "gap: " + size + "ms" : "size: " + size + "ms, slide: " + slide + "ms";
        String steps = (keyed ? "- keyBy: k\n" : "") + "- window: {time: ts, " + window + "}\n- aggregate: \""
                + aggregate + "\"\n";
        String length = "INTERVAL " + size + " MILLISECOND";
        if (kind == 2) {
            String sameKey = keyed ? " AND other.k IS NOT DISTINCT FROM %s.k" : "";
            String starts =
                    "FROM input AS opens WHERE NOT EXISTS (FROM input AS other WHERE other.ts < opens.ts AND other.ts + "
                            + length + " > opens.ts" + sameKey.formatted("opens") + ")";
            return new Case(
                    steps,
                    "SELECT " + key + "start, max(ts) + " + length + ", " + aggregate
                            + " FROM (SELECT *, (SELECT max(other.ts) FROM (" + starts
                            + ") AS other WHERE other.ts <= input.ts" + sameKey.formatted("input")
                            + ") AS start FROM input) GROUP BY " + key + "start");
        }
        return new Case(
                steps,
                "SELECT " + key + "start, start + " + length + ", " + aggregate
                        + " FROM input JOIN (SELECT epoch_ms(range * " + slide
                        + ") AS start FROM range(-300, 300)) ON ts >= start AND ts < start + " + length + " GROUP BY "
                        + key + "start");
    }

    private static Case distinct(Random random) {
        int within = 100 * (1 + random.nextInt(30));
        return new Case(
                "- keyBy: k\n- distinct: {within: " + within + "ms}\n- map: k, ts\n",
                "SELECT DISTINCT k, ts FROM input WHERE NOT EXISTS (FROM input AS other WHERE other.k IS NOT DISTINCT FROM input.k"
                        + " AND other.ts < input.ts AND other.ts + INTERVAL " + within + " MILLISECOND > input.ts)");
    }
}
