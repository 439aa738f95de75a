package dev.dataflow.cli;

import dev.dataflow.cli.Script.Rows;
import dev.dataflow.runner.duckdb.Database;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A seeded pipeline. Its input files are in a folder, and the rows that each step must give in a database. */
final class RandomPipeline {
    private final Script script;
    private final RandomSources sources;
    private final RandomSteps steps;

    /** The steps that later ones may read again, which makes forks, diamonds and self-joins. */
    private final List<Rows> trunk = new ArrayList<>();

    private final List<Rows> written = new ArrayList<>();

    RandomPipeline(long seed, Database oracle, Path folder) {
        script = new Script(seed, oracle);
        sources = new RandomSources(script, folder);
        steps = new RandomSteps(script);
        Rows rows = sources.source();
        for (int i = script.below(5); i >= 0; i--) {
            trunk.add(rows);
            rows = script.below(5) < 2 ? pair(rows) : steps.after(rows);
        }
        written.add(script.oneIn(5) ? steps.sort(rows) : rows);
        if (script.oneIn(6)) {
            // A reader that needs no column.
            written.set(0, script.select(written.get(0), "aggregate", "count(*) AS n, 0 AS k, 0 AS s, 0 AS x, 0 AS p"));
        }
        if (script.oneIn(3)) {
            written.add(steps.after(script.pick(trunk)));
        }
    }

    /** Each is written to the folder of its name under {@code out}. */
    List<Rows> written() {
        return written;
    }

    String yaml() {
        StringBuilder yaml = new StringBuilder(script.yaml());
        written.forEach(rows -> yaml.append(
                "- {from: %1$s, write: {path: out/%1$s, mode: overwrite, allowEmpty: true}}\n".formatted(rows.name())));
        return yaml.toString();
    }

    private Rows pair(Rows rows) {
        Rows other = script.oneIn(2) ? sources.source() : script.pick(trunk);
        if (script.oneIn(3)) {
            other = steps.after(other);
        }
        RandomPairs pairs = new RandomPairs(script);
        return script.oneIn(3) ? pairs.of(other, rows) : pairs.of(rows, other);
    }
}
