package dev.dataflow.runner.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.model.spec.Format;
import dev.dataflow.model.spec.Write;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.duckdb.Budget;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SinkFilesTest {
    @TempDir
    Path root;

    private List<Manifest.Staged> write(Format format, Write.Compression compression, String value, Volume volume) {
        Write spec = new Write("out", format, null, "k", compression, null);
        SinkTarget target = new SinkTarget("write", spec, root.resolve("out").toString(), root.toString());
        Scratch scratch = new Scratch(root, "job", 1);
        volume.createFolders(root, target.staging(scratch));
        try (Database database = new Database(Budget.share(1), "UTC")) {
            String query = "SELECT " + Sql.text(value) + " AS v, " + SinkFiles.partitionColumn(0, "range < 3")
                    + " FROM range(10)";
            return new SinkFiles(target, scratch, database, volume)
                    .write(query, List.of("k"), false, target.staging(scratch), target.stem(scratch, 0));
        }
    }

    @ParameterizedTest
    @CsvSource({"CSV, NONE", "CSV, GZIP", "JSON, ZSTD"})
    void eachPartitionHasItsOwnCountOfRows(Format format, Write.Compression compression) {
        assertThat(write(format, compression, "a\"\nb", new Volume()))
                .extracting(staged -> staged.file().rows())
                .containsExactlyInAnyOrder(3L, 7L);
    }

    @ParameterizedTest
    @EnumSource(names = {"CSV", "JSON", "TEXT"})
    void aPartitionThatLostItsEndFailsTheTask(Format format) {
        Volume losing = new Volume() {
            @Override
            protected <T> T perform(Kind kind, Path path, Action<T> operation) throws IOException {
                return super.perform(kind, path, () -> {
                    try (Stream<Path> paths = Files.walk(root)) {
                        for (Path file : paths.filter(Files::isRegularFile).toList()) {
                            Files.writeString(file, Files.readString(file).stripTrailing());
                        }
                    }
                    return operation.run();
                });
            }
        };

        assertThatThrownBy(() -> write(format, Write.Compression.NONE, "a\"b", losing))
                .hasMessageContaining("lack rows");
    }
}
