package dev.dataflow.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 TPC-H queries through the CLI. */
class TpchTest {
    private static Tpch tpch;

    @BeforeAll
    static void generate(@TempDir Path data) throws IOException {
        tpch = Tpch.generate(Files.createDirectory(data.resolve("tpch")));
    }

    static IntStream queries() {
        return IntStream.rangeClosed(1, 22);
    }

    @ParameterizedTest(name = "Q{0}")
    @MethodSource("queries")
    void aQueryGivesThePublishedAnswerAndNoPartOfItIsOpaque(int query) throws IOException {
        for (int parallelism : List.of(1, 3)) {
            Path job = Files.writeString(tpch.folder().resolveSibling("job.yaml"), tpch.job(query, parallelism));

            assertThat(CommandLine.dataflow("explain", job, "-o", "json"))
                    .contains("source")
                    .doesNotContain("opaque");
            CommandLine.dataflow("run", job);
            tpch.assertAnswer(query);
        }
    }
}
