package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * An input that DuckDB makes from others: the same rows in another format, skewed, or in many small files.
 *
 * @param options of DuckDB's COPY, which must make it write a folder
 */
record DerivedInput(String name, String format, List<Input> sources, String query, String options) implements Input {
    @Override
    public void generate(Path folder, DataCache cache) throws IOException, InterruptedException {
        try (Duck duck = new Duck(folder)) {
            for (Input source : sources) {
                duck.execute(source.duckDbView(cache.folderOf(source)));
            }
            duck.execute("COPY (%s) TO %s (FORMAT %s, %s)".formatted(query, Duck.text(folder), format, options));
        }
    }
}
